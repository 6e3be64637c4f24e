package parquet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

func damaged(cause any) error {
	return fmt.Errorf("the Parquet file is damaged (%.200v); see whether it was cut short", cause)
}

// recoverDamaged turns a panic into an error. The library trusts some of what a file says.
func recoverDamaged(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(cause)
	}
}

func read(ctx context.Context, file *io.SectionReader, _ string) (g *grid.Grid, err error) {
	defer recoverDamaged(&err)
	if err := cmp.Or(checkFooter(file), grid.CheckMemory(float64(file.Size()))); err != nil {
		return nil, err
	}
	content := make([]byte, file.Size())
	if _, err := file.ReadAt(content, 0); err != nil {
		return nil, err
	}
	f, err := open(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	g = &grid.Grid{Names: []string{}, Sources: [][]byte{content}}
	leaves := findLeaves(f.Root(), "", g)
	rows := 0
	unpacked := int64(0)
	for _, group := range f.Metadata().RowGroups {
		rows += int(min(max(group.NumRows, 0), 2*grid.MaxRows))
		for _, chunk := range group.Columns {
			unpacked += min(max(chunk.MetaData.TotalUncompressedSize, 0), grid.MaxBytes+1)
		}
	}
	need := grid.TypedCellBytes*float64(rows)*float64(len(leaves)) + float64(unpacked)
	err = cmp.Or(grid.CheckSize(rows, len(leaves)), grid.CheckBytes(unpacked, unpacked), grid.CheckMemory(need))
	if err != nil {
		return nil, err
	}
	for i := range rows {
		g.Lines = append(g.Lines, int32(i+1))
	}
	g.Columns = make([]*column.Column, len(leaves))
	declared := declaredLeaves(f)
	var size, repeats atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for j, leaf := range leaves {
		workers.Go(func() (err error) {
			defer recoverDamaged(&err)
			r := columnReader{leaf: leaf, rows: rows, bytes: &size, cell: converter(leaf.Type())}
			r.list = newList(f.Root(), leaf)
			r.cells.Source = j + 1
			if isHalf(declared[j]) {
				r.cell = half
			}
			g.Columns[j] = &r.cells
			if err := checkPages(content, f, j); err != nil {
				return err
			}
			if err := checkRepeats(leaf, &repeats); err != nil {
				return err
			}
			return r.read(ctx)
		})
	}
	return g, workers.Wait()
}

// declaredLeaves returns what a file says of each column of values.
func declaredLeaves(f *parquet.File) []format.SchemaElement {
	return slices.DeleteFunc(slices.Clone(f.Metadata().Schema[1:]),
		func(e format.SchemaElement) bool { return !e.Type.Valid })
}

// isHalf reports whether a column holds 16-bit floats, which the library hides.
func isHalf(e format.SchemaElement) bool {
	_, ok := e.LogicalType.Value.(*format.Float16Type)
	return ok
}

// checkFooter refuses a file that gives its own description a length that cannot be.
func checkFooter(file *io.SectionReader) error {
	var tail [8]byte
	if _, err := file.ReadAt(tail[:], file.Size()-8); err != nil || string(tail[4:]) != "PAR1" {
		return damaged("its end is missing")
	}
	if int64(binary.LittleEndian.Uint32(tail[:])) > file.Size() {
		return damaged("its description is longer than the file")
	}
	return nil
}

// findLeaves returns the columns of values under c, and adds their names to g.
func findLeaves(c *parquet.Column, prefix string, g *grid.Grid) (leaves []*parquet.Column) {
	for _, child := range c.Columns() {
		name := prefix + "." + child.Name()
		wrapper := child.Repeated() && !child.Leaf() || c.Repeated() && len(c.Columns()) == 1
		if wrapper && prefix != "" {
			name = prefix // "tags", not "tags.list.element"
		}
		if child.Leaf() {
			leaves = append(leaves, child)
			g.Names = append(g.Names, name[1:])
		} else {
			leaves = append(leaves, findLeaves(child, name, g)...)
		}
	}
	return leaves
}

type columnReader struct {
	leaf  *parquet.Column
	cell  func(parquet.Value) column.Cell
	rows  int
	bytes *atomic.Int64 // of text, in all columns

	cells column.Column
	list  *list // the open row, in a column of lists
}

func (r *columnReader) read(ctx context.Context) error {
	r.cells.FloatBits = map[parquet.Kind]int{parquet.Float: 32, parquet.Double: 64}[r.leaf.Type().Kind()]
	pages := r.leaf.Pages()
	defer pages.Close() //nolint:errcheck // They were only read.
	values := make([]parquet.Value, 256)
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return damaged(err)
		}
		for in := page.Values(); err == nil; {
			var n int
			n, err = in.ReadValues(values)
			if err != nil && !errors.Is(err, io.EOF) {
				return damaged(err)
			}
			if err := cmp.Or(ctx.Err(), r.add(values[:n])); err != nil {
				return err
			}
		}
		parquet.Release(page)
	}
	r.list.end(&r.cells)
	if r.cells.Len() != r.rows {
		return damaged("its columns differ in length")
	}
	return nil
}

func (r *columnReader) add(values []parquet.Value) error {
	size := 0
	for _, v := range values {
		cell := column.Cell{Kind: column.Null}
		if !v.IsNull() {
			cell = r.cell(v)
		}
		if cell.Kind != column.Number || r.leaf.MaxRepetitionLevel() > 0 {
			size += len(cell.Text) + 1
		}
		if len(cell.Text)+r.list.text.Len() > grid.MaxRowBytes {
			return fmt.Errorf("column %.60q has a cell longer than the limit of %d MiB; "+
				"leave the column out of the file", r.leaf.Name(), grid.MaxRowBytes>>20)
		}
		if r.leaf.MaxRepetitionLevel() == 0 {
			r.cells.Add(cell)
			continue
		}
		if v.RepetitionLevel() == 0 {
			r.list.end(&r.cells)
		}
		r.list.add(v, cell)
	}
	if r.cells.Len() > r.rows {
		return damaged("its columns differ in length")
	}
	total := r.bytes.Add(int64(size))
	return grid.CheckBytes(total, total)
}
