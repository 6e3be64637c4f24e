package parquet

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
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
	if err := checkFooter(file); err != nil {
		return nil, err
	}
	f, err := parquet.OpenFile(file, file.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	g = &grid.Grid{Names: []string{}}
	leaves := findLeaves(f.Root(), "", g)
	rows := 0
	unpacked := int64(0)
	for _, group := range f.Metadata().RowGroups {
		rows += int(min(max(group.NumRows, 0), 2*grid.MaxRows))
		for _, chunk := range group.Columns {
			unpacked += min(max(chunk.MetaData.TotalUncompressedSize, 0), grid.MaxBytes+1)
		}
	}
	if err := cmp.Or(grid.CheckSize(rows, len(leaves)), grid.CheckBytes(unpacked, unpacked)); err != nil {
		return nil, err
	}
	for i := range rows {
		g.Lines = append(g.Lines, int32(i+1))
	}
	g.Columns = make([]*column.Column, len(leaves))
	declared := slices.DeleteFunc(slices.Clone(f.Metadata().Schema[1:]),
		func(e format.SchemaElement) bool { return !e.Type.Valid })
	var bytes atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for j, leaf := range leaves {
		workers.Go(func() (err error) {
			defer recoverDamaged(&err)
			r := columnReader{leaf: leaf, rows: rows, bytes: &bytes, cell: converter(leaf.Type())}
			if _, ok := declared[j].LogicalType.Value.(*format.Float16Type); ok { // which the library hides
				r.cell = half
			}
			g.Columns[j] = &r.cells
			return r.read(ctx)
		})
	}
	return g, workers.Wait()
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

	cells  column.Column
	list   strings.Builder // the open row, in a column of lists
	inList bool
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
	r.endList()
	if r.cells.Len() != r.rows {
		return damaged("its columns differ in length")
	}
	return nil
}

func (r *columnReader) add(values []parquet.Value) error {
	bytes := 0
	for _, v := range values {
		cell := column.Cell{Kind: column.Null}
		if !v.IsNull() {
			cell = r.cell(v)
		}
		if cell.Kind != column.Number || r.leaf.MaxRepetitionLevel() > 0 {
			bytes += len(cell.Text) + 1
		}
		if len(cell.Text)+r.list.Len() > grid.MaxRowBytes {
			return fmt.Errorf("column %.60q has a cell longer than the limit of %d MiB; "+
				"leave the column out of the file", r.leaf.Name(), grid.MaxRowBytes>>20)
		}
		switch {
		case r.leaf.MaxRepetitionLevel() == 0:
			r.cells.Add(cell)
		case v.RepetitionLevel() > 0:
			r.list.WriteString("," + cell.JSON())
		default:
			r.endList()
			r.inList = true
			if !v.IsNull() || v.DefinitionLevel() > 1 {
				r.list.WriteString(cell.JSON())
			} else if v.DefinitionLevel() == 0 {
				r.inList = false
				r.cells.Add(cell)
			}
		}
	}
	if r.cells.Len() > r.rows {
		return damaged("its columns differ in length")
	}
	total := r.bytes.Add(int64(bytes))
	return grid.CheckBytes(total, total)
}

func (r *columnReader) endList() {
	if r.inList {
		r.cells.Add(column.Cell{Text: "[" + r.list.String() + "]", Kind: column.JSON})
	}
	r.list.Reset()
	r.inList = false
}
