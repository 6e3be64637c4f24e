package audit

import (
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// guesses reports whether predictions are no better than luck would make them.
// The gain is how much likelier they make the labels, as a logarithm. See designEffect for deviation.
func (r *Report) guesses(gain float64, deviation func(dst []float64, row int)) bool {
	// Useless features seldom gain more, though every base model and the noise get a try. In
	// a short table they have less room to, and so have good ones.
	const mostLuck, leastLuck, luckPerRow = 8, 4, 0.1
	luck := max(leastLuck, min(luckPerRow*float64(r.data.Len()), mostLuck))
	return !(gain/r.designEffect(deviation) >= luck)
}

// guessesClasses is guesses for labels that are classes.
func (r *Report) guessesClasses(gain float64, labels []int) bool {
	shares := classShares(labels, len(r.data.Schema().Classes))
	return r.guesses(gain, func(dst []float64, row int) { floats.ScaleTo(dst, -1, shares)[labels[row]]++ })
}

func (r *Report) noteGuessing() {
	r.notef("The other columns predict %.40q no better than guessing. See that none that matters was left out.",
		r.data.Schema().Label)
}

// designEffect is how many rows are worth one independent row: 2 if each is there twice, and 1 if
// a group's labels are unrelated. Deviation sets dst to a row's label less the mean label.
func (r *Report) designEffect(deviation func(dst []float64, row int)) float64 {
	groups := r.data.Groups()
	if groups == nil {
		return 1
	}
	own, sum := make([]float64, r.data.Schema().Outputs()), make([]float64, r.data.Schema().Outputs())
	var together, apart float64
	for _, rows := range groupby.Key(ints.UpTo(len(groups)), func(i int) int { return groups[i] }) {
		clear(sum)
		for _, i := range rows {
			deviation(own, i)
			floats.Add(sum, own)
			apart += floats.Dot(own, own)
		}
		together += floats.Dot(sum, sum)
	}
	return max(1, together/apart)
}
