package rml

import (
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/text"
)

// Texts returns the names of the columns of free text that the features come from.
func (s Schema) Texts() (columns []string) {
	for _, f := range s.Features {
		if f.Text != "" && !slices.Contains(columns, f.Text) {
			columns = append(columns, f.Text)
		}
	}
	return columns
}

// findTexts reads those features that are components of a column's text.
func (f *frameReader) findTexts(features []Feature) error {
	for _, feature := range features {
		if _, given := f.types[feature.Name]; given || feature.Vocabulary == "" {
			continue // a data set's own Frame has the components
		}
		if err := checkFrame(f.df, []string{feature.Text}); err != nil {
			return err
		}
		e := new(text.Encoder)
		if err := e.UnmarshalBinary([]byte(feature.Vocabulary)); err != nil {
			return err
		}
		for k, component := range e.Encode(f.df.Nrow(), f.reader(feature.Text).Text) {
			f.items[text.Name(feature.Text, k)] = component
		}
	}
	return nil
}
