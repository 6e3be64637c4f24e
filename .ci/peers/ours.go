package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/svm"
	"github.com/rml-notebooks/robustml/rml/table"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/tree"
)

const warmUpRows = 300

// A work is timed on the first rows of a job's table. The answer is not.
type (
	work   func(ctx context.Context, rows int) (answer, error)
	answer func() ([]float64, error)
)

// newWork returns our side of a job. The settings match those in peers.py.
func newWork(j job) (work, error) {
	if j.Work == "read" {
		return read(j), nil
	}
	m, err := readMatrix(j)
	if err != nil {
		return nil, err
	}
	whole := make([]int, len(j.Steps))
	for i, v := range j.Steps {
		whole[i] = int(v)
	}
	kernel := svm.RBF{Gamma: 1 / float64(j.Columns)}
	options := svm.Options{Unscaled: true, CacheMB: 200}
	switch j.Work {
	case "tree-sweep":
		return m.sweep(tree.Depths(whole[0], whole[len(whole)-1])), nil
	case "class-sweep":
		return m.command(whole[0], whole[len(whole)-1]), nil
	case "knn-sweep":
		return m.sweep(knn.Learner{Unscaled: true}.Ks(whole...)), nil
	case "ridge-sweep":
		return m.sweep(linear.Ridge{Unscaled: true}.Penalties(j.Steps...)), nil
	case "tree":
		return m.fit(tree.Learner{}), nil
	case "forest":
		return m.fit(forest.Learner{Trees: 100}), nil
	case "stumps":
		return m.fit(boost.AdaBoost{Rounds: 200}), nil
	case "boost":
		return m.fitAndRead(gbdt.Learner{Rounds: 200}, secondClass), nil
	case "svm":
		return m.fit(svm.Learner{C: 1, Kernel: kernel, Options: options}), nil
	case "nu-svm":
		return m.fit(svm.Nu{Nu: 0.5, Kernel: kernel, Options: options}), nil
	case "network":
		return m.fit(train.Learner{Hidden: []int{64}, Batch: 200, Rate: 0.001, Epochs: 50, Unscaled: true}), nil
	case "audit":
		return m.audit, nil
	}
	return nil, fmt.Errorf("no work is called %q", j.Work)
}

// sweep answers with its least error. The peer resamples in another way, so after that come
// errors that both can match: at each step, when each half of the table predicts the other.
func (m matrix) sweep(ladder rml.Ladder) work {
	return func(ctx context.Context, rows int) (answer, error) {
		d, err := m.dataset(0, rows)
		if err != nil {
			return nil, err
		}
		r, err := biasvar.Sweep(ctx, d, ladder, biasvar.Options{Replicates: m.Rounds, Seed: 1})
		if err != nil {
			return nil, err
		}
		least := slices.Min(r.Curve().Error)
		return func() ([]float64, error) {
			halves, err := m.halves(ctx, ladder, biasvar.Squared)
			return append([]float64{least}, halves...), err
		}, nil
	}
}

// halves returns the error at each step when each half of the table predicts the other.
func (m matrix) halves(ctx context.Context, ladder rml.Ladder, loss biasvar.Loss) ([]float64, error) {
	d, err := m.dataset(0, m.Rows)
	if err != nil {
		return nil, err
	}
	halves := make([]int, m.Rows)
	for i := range halves {
		halves[i] = 2 * i / m.Rows
	}
	d, err = d.WithGroups(halves) // With two groups, there is one way to resample.
	if err != nil {
		return nil, err
	}
	r, err := biasvar.Sweep(ctx, d, ladder, biasvar.Options{Replicates: 4, Loss: loss})
	return r.Curve().Error, err
}

// fit answers with the class of each test row.
func (m matrix) fit(l rml.Learner) work { return m.fitAndRead(l, (*rml.Predictions).Labels) }

func secondClass(p *rml.Predictions) []float64 { return mat.Col(nil, 1, p.Values) }

// fitAndRead answers with what it reads from the predictions for the test rows.
func (m matrix) fitAndRead(l rml.Learner, read func(*rml.Predictions) []float64) work {
	return func(ctx context.Context, rows int) (answer, error) {
		d, err := m.dataset(0, rows)
		if err != nil {
			return nil, err
		}
		model, err := l.Fit(ctx, d)
		return func() ([]float64, error) {
			test, err := m.dataset(rows, m.values.RawMatrix().Rows)
			if err != nil {
				return nil, err
			}
			p, err := model.Predict(ctx, test)
			if err != nil {
				return nil, err
			}
			return read(p), nil
		}, err
	}
}

// audit answers with the suspicion of each row.
func (m matrix) audit(ctx context.Context, rows int) (answer, error) {
	d, err := m.dataset(0, rows)
	if err != nil {
		return nil, err
	}
	report, err := audit.Run(ctx, d, audit.Options{Seed: 1})
	return func() ([]float64, error) {
		suspicion, _ := suspects(report)
		return suspicion, nil
	}, err
}

// read answers with checksums of the numbers.
func read(j job) work {
	return func(ctx context.Context, rows int) (answer, error) {
		path := j.File
		if rows != j.Rows {
			path += ".head"
		}
		t, err := table.Read(ctx, path, table.Options{})
		if err != nil {
			return nil, err
		}
		x, err := t.Numbers(t.Names()...)
		return func() ([]float64, error) { return checksums(x), nil }, err
	}
}

// checksums gives each column a 64-bit sum, in two halves that JSON can carry. Its
// multipliers are odd, so a change to any bit of one number changes it.
func checksums(x *mat.Dense) (halves []float64) {
	rows, columns := x.Dims()
	for j := range columns {
		var sum uint64
		for i := range rows {
			sum += math.Float64bits(x.At(i, j)) * uint64(2*i+1)
		}
		halves = append(halves, float64(sum>>32), float64(uint32(sum)))
	}
	return halves
}

type oursCommand struct{}

// Run does the job on standard input, and prints its result.
func (oursCommand) Run(ctx context.Context) error {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	r, err := measure(ctx, j)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(r)
}

// measure is the twin of measure in peers.py.
func measure(ctx context.Context, j job) (result, error) {
	run, err := newWork(j)
	if err == nil && j.Repeats > 1 {
		_, err = run(ctx, warmUpRows)
	}
	if err != nil {
		return result{}, err
	}
	r := result{Wall: math.Inf(1), CPU: math.Inf(1)}
	spent := 0.0
	for i := 0; i == 0 || i < j.Repeats && spent < j.Seconds; i++ {
		runtime.GC()
		start, startCPU := time.Now(), cpuSeconds()
		answer, err := run(ctx, j.Rows)
		wall := time.Since(start).Seconds()
		r.Wall, r.CPU = min(r.Wall, wall), min(r.CPU, cpuSeconds()-startCPU)
		spent += wall
		if err == nil && i == 0 {
			r.Peak = peak()
			r.Answer, err = answer()
		}
		if err != nil {
			return result{}, err
		}
	}
	return r, nil
}

// usage returns what this process has used, or the commands that it has run.
func usage(who int) (u syscall.Rusage) {
	_ = syscall.Getrusage(who, &u) // It fails only on bad arguments.
	return u
}

func cpuSeconds() float64 {
	own, commands := usage(syscall.RUSAGE_SELF), usage(syscall.RUSAGE_CHILDREN)
	return float64(own.Utime.Nano()+own.Stime.Nano()+commands.Utime.Nano()+commands.Stime.Nano()) / 1e9
}

// peak returns the most MiB that this process or a command of its has held, or 0 off Linux.
// Getrusage's figure would not do for this process, as it starts from its large parent's.
func peak() float64 {
	kib, err := strconv.ParseFloat(strings.TrimSuffix(procField("/proc/self/status", "VmHWM"), " kB"), 64)
	if err != nil {
		return 0
	}
	return max(kib, float64(usage(syscall.RUSAGE_CHILDREN).Maxrss)) / 1024
}
