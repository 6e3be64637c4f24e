package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// maxFits is the most fits of one comparison.
const maxFits = 10_000_000

// noNoise names the noise of a comparison on the tables as they are.
const noNoise = "none"

// Options control a comparison. The zero value compares on the tables as they are.
type Options struct {
	// Noises are tried one at a time, at each of their rates.
	Noises []Noise
	// Metrics score the test rows, and the first also tunes. The default is [Accuracy]
	// for classes and [AbsoluteError] for numbers.
	Metrics []Metric
	// Splits is the number of splits of each table. The default is 10, or 5 if every table is
	// split in order of time, when each split tests on one period.
	Splits int
	// Seed is that of the first split, and the rest follow on from it.
	Seed uint64
	// Test is the share of a table that is set aside for testing. The default is 0.25. In
	// order of time it is that of all the periods together, and the default is 0.5 if every table
	// is split so. It does not apply to a table with a Test of its own.
	Test float64
	// Validation is the share of the other rows that is set aside for tuning. No method
	// trains on them, tuned or not. The default is 0.25, and a negative number means none.
	Validation float64
	// Budget is the most settings that a method tries in one run. From a larger grid they
	// are drawn at random, afresh for each seed. By default every setting is tried, and
	// the grids that have more than one must all be of one size.
	Budget int
	// Store is a folder in which to keep each fit's scores, such as [DefaultStore]
	// returns. A fit that is there is not made again, so an interrupted comparison resumes,
	// and a new method, setting, table, rate or seed costs only its own fits. A fit is found
	// by its rows, its metrics, and its learner's options and code, and never by a name.
	// [Result.String] names any method whose fits could not be stored. See docs/caching.md.
	Store string
	// Workers is the number of fits run at once. The default is GOMAXPROCS.
	Workers int
}

// A plan is a comparison that has been checked, with its defaults filled in.
type plan struct {
	Options
	tables  []Table
	methods []Method
}

func newPlan(tables []Table, methods []Method, o Options) (plan, error) {
	p := plan{o, tables, methods}
	splits, test := 10, 0.25
	if !slices.ContainsFunc(tables, func(t Table) bool { return t.protocol() != TimeOrder }) {
		splits, test = 5, 0.5 // short periods would be too like their neighbours to count as separate
	}
	p.Splits, p.Workers = cmp.Or(o.Splits, splits), cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	p.Test, p.Validation = cmp.Or(o.Test, test), cmp.Or(o.Validation, 0.25)
	if len(o.Noises) == 0 {
		unchanged := func(d *rml.Dataset, _ float64, _ uint64) (*rml.Dataset, error) { return d, nil }
		p.Noises = []Noise{{Name: noNoise, Rates: []float64{0}, Apply: unchanged}}
	}
	if err := p.checkTables(); err != nil {
		return p, err
	}
	if len(o.Metrics) == 0 {
		p.Metrics = []Metric{usualMetric(tables[0].Data.Schema())}
	}
	return p, cmp.Or(p.checkNumbers(), p.checkMethods(), p.checkNoises(), p.checkMetrics())
}

func (p plan) checkNumbers() error {
	switch {
	case p.Splits < 0 || p.Budget < 0 || p.Workers < 0:
		//nolint:staticcheck // it starts with a field's name
		return fmt.Errorf("Splits is %d, Budget %d and Workers %d; none may be negative, and 0 is the default",
			p.Splits, p.Budget, p.Workers)
	case !(p.Test > 0 && p.Test < 1 && p.Validation < 1):
		return fmt.Errorf("the shares Test and Validation are %g and %g; use numbers between 0 and 1",
			p.Test, p.Validation)
	case p.Splits > maxFits || p.fits() > maxFits:
		return fmt.Errorf("that is over the limit of %d fits; use fewer Splits or a smaller Budget", maxFits)
	}
	return nil
}

func (p plan) checkTables() error {
	if err := checkNames("table", p.tables, func(t Table) string { return t.Name }); err != nil {
		return err
	}
	for _, t := range p.tables {
		if _, err := t.Data.Training(); err != nil {
			return fmt.Errorf("table %q: %w", t.Name, err)
		}
		if first, task := p.tables[0], t.Data.Schema().Task(); task != first.Data.Schema().Task() {
			return fmt.Errorf("table %q is for %v and %q is not; compare on each kind separately",
				t.Name, task, first.Name)
		}
		if t.Test == nil {
			continue
		}
		if _, err := t.alignedTest(); err != nil {
			return fmt.Errorf("the test rows of table %q: %w", t.Name, err)
		}
	}
	return nil
}

func (p plan) checkMethods() error {
	var tuned Method
	for _, m := range p.methods {
		if err := m.check(); err != nil {
			return err
		}
		switch {
		case len(m.Grid) == 1:
			continue
		case p.Validation < 0:
			return fmt.Errorf("method %q has a grid, and there are no validation rows to tune it on; "+
				"set Validation to a share", m.Name)
		case p.Budget == 0 && tuned.Grid != nil && len(m.Grid) != len(tuned.Grid):
			return fmt.Errorf("method %q has %d settings and %q has %d, which favours the one with more; "+
				"make the grids equal, or set Budget", tuned.Name, len(tuned.Grid), m.Name, len(m.Grid))
		}
		tuned = m
	}
	return checkNames("method", p.methods, func(m Method) string { return m.Name })
}

func (p plan) checkNoises() error {
	for _, n := range p.Noises {
		if n.Apply == nil || len(n.Rates) == 0 {
			return fmt.Errorf("the noise %q needs Apply and at least one rate, as in compare.Symmetric(0, 0.2)", n.Name)
		}
		for i, rate := range n.Rates {
			if math.IsNaN(rate) || math.IsInf(rate, 0) || slices.Contains(n.Rates[:i], rate) {
				return fmt.Errorf("the noise %q has the rates %v; give finite numbers, each once", n.Name, n.Rates)
			}
		}
	}
	return checkNames("noise", p.Noises, func(n Noise) string { return n.Name })
}

func (p plan) checkMetrics() error {
	for _, m := range p.Metrics {
		if err := m.check(); err != nil {
			return err
		}
		if slices.Contains(runColumns, m.Name) {
			return fmt.Errorf("a metric is called %q, as another column of the results is; rename it", m.Name)
		}
	}
	return checkNames("metric", p.Metrics, func(m Metric) string { return m.Name })
}

func checkNames[T any](kind string, list []T, name func(T) string) error {
	if len(list) == 0 {
		return errors.New("there is no " + kind + "; give at least one")
	}
	seen := map[string]bool{}
	for i, item := range list {
		switch n := name(item); {
		case n == "":
			return fmt.Errorf("%s %d has no name; give it one", kind, i)
		case seen[n]:
			return fmt.Errorf("the name %q is given to more than one %s; rename one", n, kind)
		default:
			seen[n] = true
		}
	}
	return nil
}

// tries returns the number of settings that a method tries in one run.
func (p plan) tries(m Method) int { return min(len(m.Grid), cmp.Or(p.Budget, len(m.Grid))) }

func (p plan) trialCount() int {
	rates := 0
	for _, n := range p.Noises {
		rates += len(n.Rates)
	}
	return len(p.tables) * rates * p.Splits
}

func (p plan) runCount() int { return p.trialCount() * len(p.methods) }

func (p plan) fits() int {
	settings := 0
	for _, m := range p.methods {
		settings += p.tries(m)
	}
	return p.trialCount() * settings
}
