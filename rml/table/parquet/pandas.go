package parquet

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// pandasKey is the key under which pandas notes a dataframe's index and dtypes, as JSON.
const pandasKey = "pandas"

type pandasColumn struct {
	Name       any             `json:"name"`
	FieldName  any             `json:"field_name"`
	PandasType string          `json:"pandas_type"`
	NumpyType  string          `json:"numpy_type"`
	Metadata   json.RawMessage `json:"metadata"`
}

// A rangeIndex is an index that pandas does not store as a column.
type rangeIndex struct {
	Name              *string
	Start, Stop, Step int
}

// amendPandas returns pandas' note for the fields that are written, or "" if it is unreadable.
// If rows have been left out of a RangeIndex, it adds a field with the labels of the rest.
func amendPandas(note string, fields []field, g *grid.Grid, sourceRows int) (string, []field) {
	var all map[string]any
	var known struct {
		Index   []json.RawMessage `json:"index_columns"`
		Levels  []pandasColumn    `json:"column_indexes"`
		Columns []pandasColumn    `json:"columns"`
	}
	if json.Unmarshal([]byte(note), &all) != nil || json.Unmarshal([]byte(note), &known) != nil || all == nil {
		return "", fields
	}
	kept := map[string]bool{}
	for _, f := range fields {
		kept[f.Name()] = f.kept()
	}
	known.Columns = slices.DeleteFunc(known.Columns, func(c pandasColumn) bool {
		name, _ := cmp.Or(c.FieldName, c.Name).(string)
		return !kept[name] && !slices.ContainsFunc(known.Index, func(raw json.RawMessage) bool {
			var level string
			return json.Unmarshal(raw, &level) == nil && level == name
		})
	})
	added := slices.ContainsFunc(fields, func(f field) bool { return !f.kept() })
	if added && (len(known.Levels) != 1 || known.Levels[0].PandasType != "unicode") {
		all["column_indexes"] = []any{} // pandas would parse the new names as numbers or tuples
	}
	const stored = "__index_level_0__"
	_, taken := kept[stored]
	var r rangeIndex
	if g.Len() < sourceRows && !taken && len(known.Index) == 1 && json.Unmarshal(known.Index[0], &r) == nil &&
		r.Stop == r.Start+r.Step*sourceRows {
		labels := new(column.Column)
		for _, line := range g.Lines {
			labels.Add(column.Cell{Text: strconv.Itoa(r.Start + r.Step*int(line-1)), Kind: column.Number})
		}
		fields = append(fields, newField(stored, labels))
		all["index_columns"] = []string{stored}
		known.Columns = append(known.Columns,
			pandasColumn{Name: r.Name, FieldName: stored, PandasType: "int64", NumpyType: "int64"})
	}
	all["columns"] = known.Columns
	amended, _ := json.Marshal(all) // it came from JSON
	return string(amended), fields
}
