package train

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// resume returns the model of a warm start, and d with its features in that model's order.
func (l Learner) resume(d *rml.Dataset) (*Model, *rml.Dataset, error) {
	m, ok := l.From.(*Model)
	switch {
	case !ok:
		return nil, nil, fmt.Errorf("train: From is a %T; give a model that a train.Learner fitted", l.From)
	case m.empty():
		return nil, nil, errEmpty
	case m.coding.constant():
		return nil, nil, errors.New("train: the model in From saw only one label, and learned nothing; leave it out")
	case l.Hidden != nil && !slices.Equal(l.Hidden, m.hidden()):
		return nil, nil, fmt.Errorf("train: Hidden is %v, and the model in From has %v; leave Hidden out",
			l.Hidden, m.hidden())
	case l.Peer:
		return nil, nil, errors.New("train: two peers that start From one model would never differ; use Warmup")
	case l.NoIntercept && m.hasIntercept():
		return nil, nil, errors.New("train: NoIntercept is set, and the model in From has one; fit both alike")
	}
	classes := m.coding.Schema.Classes
	if got := d.Schema().Classes; !slices.Equal(got, classes) {
		return nil, nil, fmt.Errorf("train: the model in From has the classes %.40q, and the data has %.40q; "+
			"read the rows with model.Schema().Read", classes, got)
	}
	for k, class := range classes {
		_, scored := m.coding.target(float64(k))
		if !scored && (l.rowwise() || slices.Contains(d.Labels(), float64(k))) {
			return nil, nil, fmt.Errorf("train: the model in From saw no row of the class %q, so it has no score "+
				"for it; start from one that did", class)
		}
	}
	d, err := m.coding.Schema.Align(d)
	return m, d, err
}

func (m *Model) hidden() []int { return m.net.sizes[1:len(m.net.layers)] }

func (m *Model) hasIntercept() bool {
	last := m.net.layers[len(m.net.layers)-1]
	return m.coding.Shift != 0 || slices.ContainsFunc(last.intercepts, func(v float64) bool { return v != 0 })
}
