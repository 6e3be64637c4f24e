package loss

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
)

var errNoColumn = errors.New("loss: the column is a zero series.Series; take one from a dataframe with Col")

// FromProbabilities applies a loss to a column of the probabilities that a model gave to
// the rows' labels, and returns a column "loss". As in [rml.LogLoss], a label's probability
// counts as at least [rml.MinProbability].
//
// Each row is read as the positive one of two classes. That is all that [Focal] or
// [CrossEntropy] needs. [Bootstrap], [Smoothed] and a [Proper] look at the other classes too,
// so give those to [FromPredictions] if there are more classes, or the loss is asymmetric.
func FromProbabilities(o Objective, probabilities series.Series) (series.Series, error) {
	if err := check(o, 2); err != nil {
		return noColumn(err)
	}
	if probabilities.Err == nil && probabilities.Type() == "" {
		return noColumn(errNoColumn)
	}
	df := dataframe.New(probabilities)
	if df.Err != nil {
		return noColumn(fmt.Errorf("loss: reading the column: %w", df.Err))
	}
	values, err := numbers(df, df.Names()[0], 0, 1)
	if err != nil {
		return noColumn(err)
	}
	for i, p := range values {
		values[i] = ofProbabilities(o, []float64{1 - p, p}, 1)
	}
	return series.New(values, series.Float, "loss"), nil
}

// FromPredictions applies a loss to the predictions of [rml.PredictFrame] or [rml.Augment]
// and to the same rows' labels, and returns a column "loss". For classes it reads the columns
// "p(CLASS)", and for a number the column "prediction". Residuals are in the label's own units.
func FromPredictions(o Objective, predictions dataframe.DataFrame, labels series.Series) (series.Series, error) {
	if err := errors.Join(predictions.Err, labels.Err); err != nil {
		return noColumn(fmt.Errorf("loss: reading the columns: %w", err))
	}
	if labels.Type() == "" {
		return noColumn(errNoColumn)
	}
	if labels.Len() != predictions.Nrow() || labels.Len() == 0 {
		return noColumn(fmt.Errorf("loss: there are %d labels for %d predictions; give one for each",
			labels.Len(), predictions.Nrow()))
	}
	columns := predictions.Names()
	columns = columns[slices.Index(columns, "prediction")+1:] // A feature may have such a name too.
	columns = slices.DeleteFunc(columns, func(name string) bool {
		return !strings.HasPrefix(name, "p(") || !strings.HasSuffix(name, ")")
	})
	if err := check(o, len(columns)); err != nil {
		return noColumn(err)
	}
	var losses []float64
	var err error
	if len(columns) > 0 {
		losses, err = ofClasses(o, predictions, columns, labels)
	} else {
		losses, err = ofNumbers(o, predictions, labels)
	}
	if err != nil {
		return noColumn(err)
	}
	return series.New(losses, series.Float, "loss"), nil
}

func ofClasses(
	o Objective, predictions dataframe.DataFrame, columns []string, labels series.Series,
) ([]float64, error) {
	// Probabilities that were saved to a file may have been rounded.
	const tolerance = 1e-3
	byRow := make([][]float64, labels.Len())
	for _, name := range columns {
		values, err := numbers(predictions, name, 0, 1)
		if err != nil {
			return nil, err
		}
		for i, p := range values {
			byRow[i] = append(byRow[i], p)
		}
	}
	losses := make([]float64, len(byRow))
	for i, p := range byRow {
		label := labels.Elem(i)
		class := classOf(label, columns)
		switch sum := floats.Sum(p); {
		case len(p) < 2 || math.Abs(sum-1) > tolerance:
			return nil, fmt.Errorf("loss: in row %d, the columns %q sum to %.4g; give a column for every class", i, columns, sum)
		case class < 0 || label.IsNA():
			return nil, fmt.Errorf("loss: the label of row %d is %q, and the predictions have only %q; "+
				"check the column of labels", i, label.String(), columns)
		}
		losses[i] = ofProbabilities(o, p, class)
	}
	return losses, nil
}

// classOf finds a label's column by its text or, failing that, by its value as a number.
func classOf(label series.Element, columns []string) int {
	text := strings.TrimSpace(label.String())
	if label.Type() == series.Float {
		text = strconv.FormatFloat(label.Float(), 'g', -1, 64) // Gota keeps only six decimals.
	}
	class := slices.Index(columns, "p("+text+")")
	value, err := strconv.ParseFloat(text, 64)
	if class >= 0 || err != nil {
		return class
	}
	return slices.IndexFunc(columns, func(column string) bool {
		other, err := strconv.ParseFloat(column[len("p("):len(column)-len(")")], 64)
		return err == nil && other == value
	})
}

func ofNumbers(o Objective, predictions dataframe.DataFrame, labels series.Series) ([]float64, error) {
	values, err := numbers(predictions, "prediction", -math.MaxFloat64, math.MaxFloat64)
	if err != nil {
		return nil, err
	}
	df := dataframe.New(labels)
	targets, err := numbers(df, df.Names()[0], -math.MaxFloat64, math.MaxFloat64)
	if err != nil {
		return nil, err
	}
	gradient := make([]float64, 1)
	for i, target := range targets {
		values[i] = o.Eval(gradient, values[i:i+1], target)
	}
	return values, nil
}

// ofProbabilities returns the loss of one row.
func ofProbabilities(o Objective, p []float64, class int) float64 {
	scores := make([]float64, len(p))
	for k := range p {
		scores[k] = math.Log(max(p[k], leastProbability))
	}
	scores[class] = math.Log(max(p[class], rml.MinProbability))
	return o.Eval(make([]float64, len(p)), scores, float64(class))
}

// leastProbability stands for zero, whose score would be infinite.
const leastProbability = 1e-300

// numbers returns a column whose values must all lie from lo to hi.
func numbers(df dataframe.DataFrame, name string, lo, hi float64) ([]float64, error) {
	values, err := groupby.Numbers(df, name)
	if err != nil {
		return nil, fmt.Errorf("loss: %w", err)
	}
	want := "a finite number"
	if hi == 1 {
		want = "a probability from 0 to 1"
	}
	for i, v := range values {
		if !(v >= lo && v <= hi) {
			return nil, fmt.Errorf("loss: column %q, row %d is %g; give %s", name, i, v, want)
		}
	}
	return values, nil
}

// check returns an error unless o can score a row by itself, with so many classes, or 0 for a number.
func check(o Objective, classes int) error {
	if o == nil {
		return errors.New("loss: the loss is nil; give one, such as loss.Focal{Gamma: 2}")
	}
	return checkChosen(o, classes)
}

func noColumn(err error) (series.Series, error) { return series.Series{Err: err}, err }
