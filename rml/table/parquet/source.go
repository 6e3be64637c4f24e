package parquet

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"
	pages "github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// A source is the files that a table was read from. Its unchanged columns are copied from them,
// value for value, so that no type has to survive being spelled as text.
type source struct {
	files []*parquet.File // of one schema
	arrow arrowSchema
}

// openSource returns a source with no files if they differ in their schemas.
func openSource(contents [][]byte) (source, error) {
	var s source
	for _, content := range contents {
		f, err := open(bytes.NewReader(content))
		if err != nil {
			return source{}, err
		}
		s.files = append(s.files, f)
		if !reflect.DeepEqual(f.Metadata().Schema, s.files[0].Metadata().Schema) {
			return source{}, nil
		}
	}
	if s.files != nil {
		encoded, _ := s.files[0].Lookup(arrowKey)
		if a := parseArrow(encoded); len(a.fields) == len(s.files[0].Root().Columns()) {
			s.arrow = a
		}
	}
	return s, nil
}

func (s source) len() (rows int) {
	for _, f := range s.files {
		rows += int(f.NumRows())
	}
	return rows
}

// fields returns the fields to write: those of the source that g has whole, and one for each
// other column.
func (s source) fields(g *grid.Grid) ([]field, error) {
	unchanged := map[int]bool{}
	taken := map[string]bool{}
	for j, c := range g.Columns {
		unchanged[c.Source-1] = true
		taken[g.Names[j]] = c.Source == 0
	}
	owners := map[int]field{} // by leaf
	for _, f := range s.files[:min(1, len(s.files))] {
		declared := declaredLeaves(f)
		for k, top := range f.Root().Columns() {
			leaves := findLeaves(top, "", new(grid.Grid))
			if top.Leaf() {
				leaves = []*parquet.Column{top}
			}
			changed := slices.ContainsFunc(leaves, func(c *parquet.Column) bool { return !unchanged[c.Index()] })
			if changed || taken[top.Name()] {
				continue
			}
			node := copyNode(top, declared)
			if top.Leaf() && s.arrow.categorical(k) {
				levels, err := s.levels(top.Index())
				if err != nil {
					return nil, err
				}
				node.typ = seeded{node.typ, levels}
				node.encoding = &parquet.RLEDictionary
			}
			for _, leaf := range leaves {
				owners[leaf.Index()] = field{Field: node, source: k, leaves: leaves}
			}
		}
	}
	var fields []field
	for j, c := range g.Columns {
		f, ok := owners[c.Source-1]
		if !ok {
			fields = append(fields, newField(g.Names[j], c))
		} else if f.leaves[0].Index() == c.Source-1 {
			fields = append(fields, f)
		}
	}
	return fields, nil
}

// levels returns a leaf's first dictionary. It alone holds the order of a categorical's levels,
// and those that no row has.
func (s source) levels(leaf int) (levels []parquet.Value, err error) {
	in := s.files[0].RowGroups()[0].ColumnChunks()[leaf].Pages()
	defer in.Close() //nolint:errcheck // They were only read.
	page, err := in.ReadPage()
	if errors.Is(err, io.EOF) { // the first group has no rows
		return nil, nil
	}
	if err != nil || page.Dictionary() == nil {
		return nil, err
	}
	for k := range page.Dictionary().Len() {
		levels = append(levels, page.Dictionary().Index(int32(k)).Clone())
	}
	return levels, nil
}

// rows yields every row of the source. A row is valid until the next.
func (s source) rows() iter.Seq2[parquet.Row, error] {
	return func(yield func(parquet.Row, error) bool) {
		for _, f := range s.files {
			for _, group := range f.RowGroups() {
				if !yieldRows(group, yield) {
					return
				}
			}
		}
	}
}

func yieldRows(group parquet.RowGroup, yield func(parquet.Row, error) bool) bool {
	in := group.Rows()
	defer in.Close() //nolint:errcheck // They were only read.
	batch := make([]parquet.Row, 64)
	for {
		n, err := in.ReadRows(batch)
		for _, row := range batch[:n] {
			if !yield(row, nil) {
				return false
			}
		}
		if err != nil {
			return errors.Is(err, io.EOF) || yield(nil, damaged(err))
		}
	}
}

// A copied is a column of the source as a node of a schema to write. The writer chooses how
// its pages are encoded.
type copied struct {
	*parquet.Column
	typ      parquet.Type
	encoding pages.Encoding
	fields   []parquet.Field
}

func (c copied) Type() parquet.Type       { return c.typ }
func (c copied) Encoding() pages.Encoding { return c.encoding }
func (c copied) Fields() []parquet.Field  { return c.fields }

func copyNode(c *parquet.Column, declared []format.SchemaElement) copied {
	node := copied{Column: c, typ: c.Type()}
	if c.Leaf() && isHalf(declared[c.Index()]) {
		node.typ = halves{node.typ}
	}
	for _, child := range c.Columns() {
		node.fields = append(node.fields, copyNode(child, declared))
	}
	return node
}

// halves is the type of 16-bit floats, which the library takes for bytes.
type halves struct{ parquet.Type }

func (halves) LogicalType() *format.LogicalType {
	return &format.LogicalType{Value: new(format.Float16Type)}
}

// A seeded type has a dictionary that starts with the given levels.
type seeded struct {
	parquet.Type
	levels []parquet.Value
}

func (s seeded) NewDictionary(leaf, n int, data pages.Values) parquet.Dictionary {
	d := s.Type.NewDictionary(leaf, n, data)
	d.Insert(make([]int32, len(s.levels)), s.levels)
	return d
}
