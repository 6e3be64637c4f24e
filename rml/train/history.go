package train

import (
	"cmp"
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A History is what happened to each training row. Rows of weight zero, and those held
// out for early stopping, are not in it.
type History struct {
	// Model is the one that Fit gives.
	Model *Model
	// IDs has each row's ID.
	IDs []int
	// The tables have a slice for each epoch, with an entry for each row.
	//
	// Losses has the plain loss after the epoch, as in weight.Row. Weights has what the
	// weighting gave the row during it. Margins has the score of the label less the best
	// other score, or for regression minus the size of the standardised residual.
	Losses, Weights, Margins [][]float64
	// HeldOut is the mean loss that early stopping saw after each epoch, if it was on.
	HeldOut []float64
}

// Frame returns a line for each row and epoch: "row", "epoch", from 1, "loss", "weight"
// and "margin".
func (h *History) Frame() dataframe.DataFrame {
	h = cmp.Or(h, new(History))
	rows, epochs := []int{}, []int{}
	losses, weights, margins := []float64{}, []float64{}, []float64{}
	for e := range h.Losses {
		rows, losses = append(rows, h.IDs...), append(losses, h.Losses[e]...)
		weights, margins = append(weights, h.Weights[e]...), append(margins, h.Margins[e]...)
		for range h.IDs {
			epochs = append(epochs, e+1)
		}
	}
	return dataframe.New(series.New(rows, series.Int, "row"), series.New(epochs, series.Int, "epoch"),
		series.New(losses, series.Float, "loss"), series.New(weights, series.Float, "weight"),
		series.New(margins, series.Float, "margin"))
}

// DataMap sums up each row's training in a line:
//
//   - "row" is its ID;
//   - "confidence" and "variability" are the mean and standard deviation, over epochs,
//     of the probability given to its label (Swayamdipta et al., 2020);
//   - "aum" is its mean margin, the area under the margin (Pleiss et al., 2020).
//
// Low confidence and a low area mark a label that the other rows contradict. A run
// with no epochs gives no lines.
func (h *History) DataMap() dataframe.DataFrame {
	h = cmp.Or(h, new(History))
	ids := h.IDs
	if len(h.Losses) == 0 {
		ids = []int{}
	}
	confidence, variability, area := make([]float64, len(ids)), make([]float64, len(ids)), make([]float64, len(ids))
	ps := make([]float64, len(h.Losses))
	for i := range ids {
		for e := range ps {
			ps[e] = math.Exp(-h.Losses[e][i])
			area[i] += h.Margins[e][i] / float64(len(ps))
		}
		confidence[i] = stat.Mean(ps, nil)
		variability[i] = math.Sqrt(stat.MomentAbout(2, ps, confidence[i], nil))
	}
	return dataframe.New(series.New(ids, series.Int, "row"), series.New(confidence, series.Float, "confidence"),
		series.New(variability, series.Float, "variability"), series.New(area, series.Float, "aum"))
}

func margin(scores []float64, y float64) float64 {
	if len(scores) == 1 {
		return -math.Abs(scores[0] - y)
	}
	return simd.Margin(scores, int(y))
}
