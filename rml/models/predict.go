package models

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
)

const probabilityPrefix = "rml_p_"

// StyleOf returns the style of the table that a model learned from, or nil if it has none.
func StyleOf(m rml.Model) *table.Style {
	if fitted, ok := m.(*Model); ok && fitted != nil {
		return fitted.record.Style
	}
	return nil
}

// PredictFile is [PredictTable] for the table in a file, which it reads as the model's own was read.
// It is what the command rml predict does.
func PredictFile(ctx context.Context, m rml.Model, path string) (*table.Table, []table.Notice, error) {
	t, err := table.Read(ctx, path, table.Options{Like: StyleOf(m)})
	if err != nil {
		return nil, nil, err
	}
	predicted, notices, err := PredictTable(ctx, m, t)
	return predicted, append(t.Notices(), notices...), err
}

// PredictTable returns t with the column rml_prediction and, for each class c, its probability in
// rml_p_c. It finds the features by name and ignores all other columns, the label included. The
// notices tell of cells that were taken as missing, such as levels that the model never saw.
// Columns of those names that t already has are replaced.
func PredictTable(ctx context.Context, m rml.Model, t *table.Table) (*table.Table, []table.Notice, error) {
	if m == nil {
		return nil, nil, errors.New("models: the model is nil; check the error from Fit or Load")
	}
	// A schema needs a label, and no column has this name.
	data, err := t.Match(rml.Schema{Features: m.Schema().Features, Label: "rml_no_label"})
	if err != nil {
		return nil, nil, err
	}
	p, err := m.Predict(ctx, data.All)
	if err == nil {
		err = p.Check(data.All)
	}
	if err != nil {
		return nil, data.Notices, err
	}
	df := p.Frame()
	names := []string{"rml_prediction"}
	for _, class := range p.Classes {
		names = append(names, probabilityPrefix+class)
	}
	if err := df.SetNames(names...); err != nil {
		return nil, data.Notices, err
	}
	notices := slices.Concat(data.Notices, stale(t, names))
	t, err = t.With(df)
	return t, notices, err
}

// stale warns of each column of probabilities in t that is not among those about to be written.
func stale(t *table.Table, written []string) (notices []table.Notice) {
	for _, name := range t.Names() {
		if strings.HasPrefix(name, probabilityPrefix) && !slices.Contains(written, name) {
			notices = append(notices, table.Notice{Column: name, Warning: true,
				Text: "it came with the table, and has no bearing on this model's rml_prediction"})
		}
	}
	return notices
}
