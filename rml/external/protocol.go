package external

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
)

const protocolVersion = 1

// A greeting is the first line that a program prints.
type greeting struct {
	Protocol int      `json:"protocol"`
	Weights  bool     `json:"weights"` // whether it honours them
	Version  string   `json:"version"` // of its libraries, in any words
	Files    []string `json:"files"`   // that it depends on
	Error    string   `json:"error"`
}

// A request is a line that a program reads.
type request struct {
	Op       string    `json:"op"`
	Features []feature `json:"features"`
	Classes  []string  `json:"classes,omitzero"`
	X        rows      `json:"x"`

	// To fit:
	Y          []float64      `json:"y,omitzero"`
	Weights    []float64      `json:"weights,omitzero"`
	Parameters map[string]any `json:"parameters,omitzero"`
	Seed       *uint64        `json:"seed,omitzero"`

	// To predict:
	Model json.RawMessage `json:"model,omitzero"`
}

type feature struct {
	Name   string   `json:"name"`
	Levels []string `json:"levels,omitempty"`
}

func newRequest(op string, s rml.Schema, d *rml.Dataset) request {
	q := request{Op: op, X: rows{d}}
	if s.Task() == rml.Classification {
		q.Classes = s.Classes
	}
	for _, f := range s.Features {
		q.Features = append(q.Features, feature{f.Name, f.Levels})
	}
	return q
}

// rows are written as lists of numbers, with null for one that is missing.
type rows struct{ data *rml.Dataset }

func (r rows) MarshalJSON() ([]byte, error) {
	text := []byte("[")
	for i := range r.data.Len() {
		text = append(text, '[')
		for _, v := range r.data.Row(i) {
			if math.IsNaN(v) {
				text = append(text, "null,"...)
			} else {
				text = append(strconv.AppendFloat(text, v, 'g', -1, 64), ',')
			}
		}
		text = append(text[:len(text)-1], "],"...)
	}
	return append(text[:len(text)-1], ']'), nil
}

// typed gives each float64 a point or an exponent. To scikit-learn, max_features=1 is one
// feature, and max_features=1.0 is all of them.
func typed(parameters map[string]any) map[string]any {
	written := map[string]any{}
	for name, value := range parameters {
		written[name] = value
		if v, ok := value.(float64); ok {
			text := strconv.FormatFloat(v, 'g', -1, 64)
			if strings.Trim(text, "-0123456789") == "" {
				written[name] = json.Number(text + ".0")
			}
		}
	}
	return written
}

// An answer is the line that a program prints for a request.
type answer struct {
	Model       json.RawMessage   `json:"model"`
	Predictions []json.RawMessage `json:"predictions"`
	Warnings    []string          `json:"warnings"`
	Error       string            `json:"error"`
}

// predictions returns those of the answer, if they suit the rows.
func (a answer) predictions(s rml.Schema, d *rml.Dataset) (*rml.Predictions, error) {
	if len(a.Predictions) != d.Len() {
		return nil, fmt.Errorf(`it gave %d "predictions" for %d rows; give one for each`, len(a.Predictions), d.Len())
	}
	want := "a number"
	if s.Task() == rml.Classification {
		want = fmt.Sprintf("a list of %d probabilities, one for each class", len(s.Classes))
	}
	p := &rml.Predictions{Classes: s.Classes, Values: mat.NewDense(d.Len(), s.Outputs(), nil)}
	for i, text := range a.Predictions {
		list := text
		if text[0] != '[' {
			list = slices.Concat([]byte("["), text, []byte("]"))
		}
		var values []*float64 // so that null is not read as 0
		if json.Unmarshal(list, &values) != nil || len(values) != s.Outputs() || slices.Contains(values, nil) {
			return nil, fmt.Errorf("it predicted %.80s for row %d; give %s", text, d.IDs()[i], want)
		}
		for k, v := range values {
			p.Values.Set(i, k, *v)
		}
	}
	return p, p.Check(d)
}
