package parquet

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// A field is a column at the top of a schema. It is kept from the source, or made of cells.
type field struct {
	parquet.Field
	source int // which of the source's fields it is
	leaves []*parquet.Column

	cells    *column.Column
	encoding encoding
}

func (f field) kept() bool { return f.cells == nil }

func newField(name string, c *column.Column) field {
	e := choose(c)
	return field{Field: parquet.Group{name: parquet.Optional(e.node)}.Fields()[0], cells: c, encoding: e}
}

// ordered is a group that keeps its fields in order. A [parquet.Group] sorts them.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

func write(w io.Writer, g *grid.Grid) (err error) {
	defer recoverDamaged(&err)
	s, err := openSource(g.Sources)
	if err != nil {
		return err
	}
	fields, err := s.fields(g)
	if err != nil {
		return err
	}
	copying := slices.ContainsFunc(fields, field.kept)
	metadata := map[string]string{}
	if copying {
		metadata, fields = s.metadata(g, fields)
	}
	out := newWriter(w, fields, metadata)
	if copying {
		err = out.copyRows(s, g.Lines)
	}
	for i := 0; i < g.Len() && !copying && err == nil; i++ {
		err = out.writeRow(i, nil)
	}
	if err != nil {
		return err
	}
	return out.Close()
}

// metadata returns the source's notes as they must be for the given fields, to which it may
// add pandas' index.
func (s source) metadata(g *grid.Grid, fields []field) (map[string]string, []field) {
	notes := map[string]string{}
	for _, pair := range s.files[0].Metadata().KeyValueMetadata {
		notes[pair.Key] = pair.Value
	}
	// Spark and Avro would take their own schemas for the file's, and miss the columns added.
	for _, stale := range []string{
		arrowKey, pandasKey, "org.apache.spark.sql.parquet.row.metadata", "parquet.avro.schema", "avro.schema",
	} {
		delete(notes, stale)
	}
	note, _ := s.files[0].Lookup(pandasKey)
	note, fields = amendPandas(note, fields, g, s.len())
	if note != "" {
		notes[pandasKey] = note
	}
	if s.arrow.fields != nil {
		notes[arrowKey] = s.arrow.rebuild(fields, notes)
	}
	return notes, fields
}

type writer struct {
	*parquet.Writer
	fields []field
	row    [1]parquet.Row
}

func newWriter(w io.Writer, fields []field, metadata map[string]string) *writer {
	root := ordered{Group: parquet.Group{}}
	config := parquet.DefaultWriterConfig()
	config.Compression = &parquet.Snappy
	config.MaxRowsPerRowGroup = 1 << 18
	config.KeyValueMetadata = metadata
	for _, f := range fields {
		root.Group[f.Name()] = f.Field
		root.fields = append(root.fields, f.Field)
		for _, leaf := range f.leaves {
			if kind := leaf.Type().Kind(); kind == parquet.FixedLenByteArray || kind == parquet.Int96 {
				config.SkipPageBounds = append(config.SkipPageBounds, leaf.Path()) // bytes misorder 16-bit floats
			}
		}
	}
	config.Schema = parquet.NewSchema("table", root)
	return &writer{Writer: parquet.NewWriter(w, config), fields: fields}
}

// copyRows writes the rows that stood on the given lines of the source.
func (w *writer) copyRows(s source, lines []int32) error {
	var byLeaf [][]parquet.Value
	var line int32
	i := 0
	for row, err := range s.rows() {
		line++
		if err != nil || i == len(lines) {
			return err
		}
		if line != lines[i] {
			continue
		}
		byLeaf = byLeaf[:0]
		for _, values := range row.Range {
			byLeaf = append(byLeaf, values)
		}
		if err := w.writeRow(i, byLeaf); err != nil {
			return err
		}
		i++
	}
	if i < len(lines) {
		return damaged("rows are missing")
	}
	return nil
}

// writeRow writes row i, given its values in each leaf of the source.
func (w *writer) writeRow(i int, byLeaf [][]parquet.Value) error {
	row := w.row[0][:0]
	j := 0
	for _, f := range w.fields {
		for _, leaf := range f.leaves {
			for _, v := range byLeaf[leaf.Index()] {
				row = append(row, v.Level(v.RepetitionLevel(), v.DefinitionLevel(), j))
			}
			j++
		}
		switch {
		case f.kept():
			continue
		case f.cells.Kind(i) == column.Null:
			row = append(row, parquet.NullValue().Level(0, 0, j))
		default:
			v, _ := f.encoding.value(f.cells.Cell(i))
			row = append(row, v.Level(0, 1, j))
		}
		j++
	}
	w.row[0] = row
	_, err := w.WriteRows(w.row[:])
	return err
}
