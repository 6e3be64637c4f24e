package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/handover"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// Permutation measures how much any model relies on each feature, by how much worse it scores when
// that feature is shuffled among the rows (Breiman, 2001). The zero value works.
//
// Use rows that the model has not seen: on its training rows, a feature that it only overfits looks
// important. Features that carry the same information each look unimportant.
type Permutation struct {
	// Metric is [Accuracy] for classes and [AbsoluteError] for numbers, by default.
	Metric Metric
	// Repeats is the number of shuffles of each feature. The default is 5.
	Repeats int
	// Seed chooses the shuffles.
	Seed uint64
}

// Importance is what shuffling each feature costs a model.
type Importance struct {
	Metric   string
	Score    float64    // with nothing shuffled
	Features []Reliance // the most important first
}

// A Reliance is the importance of one feature.
type Reliance struct {
	Feature string
	// Loss is the mean amount by which the score worsens, whichever way that is. Deviation is its
	// standard deviation over the shuffles, which leaves out the luck of the rows.
	Loss, Deviation float64
}

// Importance scores the model on the labelled rows d.
func (p Permutation) Importance(ctx context.Context, m rml.Model, d *rml.Dataset) (*Importance, error) {
	const mostRepeats = 10_000
	if m == nil {
		return nil, errors.New("compare: the model is nil; check the error from Fit")
	}
	p.Repeats = cmp.Or(p.Repeats, 5)
	if p.Repeats < 2 || p.Repeats > mostRepeats {
		return nil, fmt.Errorf("compare: cannot measure with %d shuffles; use 2 to %d", p.Repeats, mostRepeats)
	}
	p.Metric = p.Metric.orUsual(m.Schema())
	d, err := d.Training()
	if err == nil {
		d, err = m.Schema().Align(d)
	}
	if err == nil { // as the shuffled rows will have them, so that even the rounding of a score is the same
		d, err = d.WithWeights(d.Weights())
	}
	if err := cmp.Or(err, p.Metric.check()); err != nil {
		return nil, err
	}
	whole, err := p.Metric.scoreOf(ctx, m, d)
	if err != nil {
		return nil, err
	}

	features := sources(d.Schema())
	r := &Importance{p.Metric.Name, whole, make([]Reliance, len(features))}
	var mu sync.Mutex
	progress := rml.Progress{Task: "importance", Total: len(features)}
	team, teamCtx := errgroup.WithContext(ctx)
	team.SetLimit(runtime.GOMAXPROCS(0))
	for j, f := range features {
		team.Go(func() error {
			losses := make([]float64, p.Repeats)
			for repeat := range losses {
				shuffled, err := p.shuffledScore(teamCtx, m, d, f.places, repeat)
				if err != nil {
					return err
				}
				losses[repeat] = p.Metric.merit(r.Score) - p.Metric.merit(shuffled)
			}
			mean, deviation := stat.MeanStdDev(losses, nil)
			r.Features[j] = Reliance{f.name, mean, deviation}
			mu.Lock()
			defer mu.Unlock()
			progress.Done++
			rml.ReportProgress(ctx, progress)
			return nil
		})
	}
	if err := team.Wait(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(r.Features, func(a, b Reliance) int { return cmp.Compare(b.Loss, a.Loss) })
	return r, nil
}

// A source is a feature, or else all the components of a column of free text.
type source struct {
	name   string
	places []int // among the features
}

func sources(s rml.Schema) (all []source) {
	for j, f := range s.Features {
		if f.Text == "" || j == 0 || f.Text != s.Features[j-1].Text {
			all = append(all, source{name: cmp.Or(f.Text, f.Name)})
		}
		last := &all[len(all)-1]
		last.places = append(last.places, j)
	}
	return all
}

// shuffledScore shuffles one feature. Every feature gets the same shuffles, so they compare closely.
func (p Permutation) shuffledScore(
	ctx context.Context, m rml.Model, d *rml.Dataset, places []int, repeat int,
) (float64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	x := d.Matrix()
	for i, from := range random.New(p.Seed, "importance", repeat).Perm(d.Len()) {
		for _, j := range places {
			x.Set(i, j, d.Row(from)[j])
		}
	}
	shuffled, err := rml.New(d.Schema(), handover.Matrix{Dense: x}, d.Labels())
	if err == nil {
		shuffled, err = shuffled.WithWeights(d.Weights())
	}
	if err != nil {
		return 0, err
	}
	return p.Metric.scoreOf(ctx, m, shuffled)
}

// Frame returns a line for each feature, with the columns feature, importance and deviation.
func (r *Importance) Frame() dataframe.DataFrame {
	var names []string
	var losses, deviations []float64
	for _, f := range cmp.Or(r, new(Importance)).Features {
		names = append(names, f.Feature)
		losses = append(losses, f.Loss)
		deviations = append(deviations, f.Deviation)
	}
	if names == nil {
		return dataframe.DataFrame{Err: errors.New("compare: the importance is empty; check its error")}
	}
	return dataframe.New(series.New(names, series.String, "feature"),
		series.New(losses, series.Float, "importance"), series.New(deviations, series.Float, "deviation"))
}
