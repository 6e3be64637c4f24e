package rml

import (
	"errors"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

var datasetFormat = codec.Format{Name: "rml.Dataset", Version: 2}

type storedDataset struct {
	Schema Schema
	IDs    []int
	Source int
	Groups []int     `json:",omitempty"`
	Times  []float64 `json:",omitempty"` // since version 2
}

// MarshalBinary encodes the data set in a versioned format. Equal data sets give
// equal bytes.
func (d *Dataset) MarshalBinary() ([]byte, error) {
	if d.Len() == 0 {
		return nil, errNoRows
	}
	format := datasetFormat
	if d.times == nil {
		format.Version = 1 // which more builds can read
	}
	stored := storedDataset{d.schema, d.IDs(), d.table.source, d.Groups(), d.times}
	return codec.Marshal(format, stored, d.Matrix().RawMatrix().Data, d.y, d.w)
}

// UnmarshalBinary decodes what [Dataset.MarshalBinary] wrote.
func (d *Dataset) UnmarshalBinary(data []byte) error {
	var x, y, w []float64
	s, err := codec.Unmarshal[storedDataset](datasetFormat, data, &x, &y, &w)
	if err != nil {
		return err
	}
	if len(x) != len(s.IDs)*len(s.Schema.Features) || slices.ContainsFunc(s.IDs, func(id int) bool { return id < 0 || id >= s.Source }) {
		return datasetFormat.Damaged()
	}
	t := &table{x: x, ids: s.IDs, source: s.Source, rankings: make([]ranking, len(s.Schema.Features))}
	decoded, err := newDataset(s.Schema, t, y, nil)
	if err == nil {
		decoded, err = decoded.WithGroups(s.Groups)
	}
	if err == nil {
		decoded, err = decoded.WithTimes(s.Times)
	}
	if err == nil {
		// Not WithWeights: a subset may hold only rows of weight zero.
		decoded.w, err = w, decoded.checkColumn("weight", w, checkWeight)
	}
	if err != nil {
		return errors.Join(datasetFormat.Damaged(), err)
	}
	*d = *decoded
	return nil
}
