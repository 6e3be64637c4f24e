package xlsx

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// elements calls visit at the start of each element that visit has not itself read.
// It stops without error if visit returns io.EOF.
func elements(ctx context.Context, in *xml.Decoder, visit func(xml.StartElement) error) error {
	for ctx.Err() == nil {
		token, err := in.Token()
		if start, ok := token.(xml.StartElement); ok {
			err = visit(start)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

var escape = regexp.MustCompile(`_x[0-9a-fA-F]{4}_`)

// unescape decodes one run of text.
func unescape(run string) string {
	if !strings.Contains(run, "_x") {
		return run
	}
	return escape.ReplaceAllStringFunc(run, func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16)
		return string(rune(r))
	})
}

// content reads to the end of a cell or a shared text. It returns the value, and
// whether a formula gave it.
func content(in *xml.Decoder) (value string, formula bool, err error) {
	var stored, inline, part strings.Builder // an inline string comes before any value beside it
	wanted := false
	for depth := 1; depth > 0; {
		token, err := in.Token()
		if err != nil {
			return "", false, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			wanted = name == "v" || name == "t"
			formula = formula || name == "f"
			if name != "rPh" { // a guide to pronunciation
				depth++
			} else if err := in.Skip(); err != nil {
				return "", false, err
			}
		case xml.EndElement:
			depth--
			wanted = false
			if token.Name.Local == "t" {
				inline.WriteString(unescape(part.String()))
			} else {
				stored.WriteString(unescape(part.String()))
			}
			part.Reset()
		case xml.CharData:
			if wanted {
				part.Write(token)
			}
		}
		if stored.Len()+inline.Len()+part.Len() > grid.MaxRowBytes {
			return "", false, fmt.Errorf("a cell is longer than the limit of %d MiB", grid.MaxRowBytes>>20)
		}
	}
	return cmp.Or(inline.String(), stored.String()), formula, nil
}

func (w *workbook) readTexts(ctx context.Context, part string) error {
	if w.parts[part] == nil {
		return nil
	}
	return w.stream(part, func(in *xml.Decoder) error {
		return elements(ctx, in, func(e xml.StartElement) error {
			if e.Name.Local != "si" {
				return nil
			}
			text, _, err := content(in)
			w.texts = append(w.texts, text)
			return err
		})
	})
}

// A sheetReader gathers the cells of a sheet.
type sheetReader struct {
	*workbook
	grid        grid.Grid
	row, column int // of the last cell, from 1
	open        bool
	bytes       int64
	merges      []merge
	tooLarge    error
}

// A merge is one column of cells that show the value of the first.
type merge struct{ column, top, bottom int }

// readSheet reads a sheet, or as many rows as make up the given number of cells.
func (w *workbook) readSheet(ctx context.Context, s sheet, cells int) (*grid.Grid, error) {
	r := sheetReader{workbook: w}
	err := w.stream(s.part, func(in *xml.Decoder) error {
		return elements(ctx, in, func(e xml.StartElement) error {
			switch e.Name.Local {
			case "row":
				r.endRow()
				at, _ := strconv.Atoi(attribute(e, "r"))
				r.row = max(r.row+1, min(at, excelize.TotalRows))
				r.column = 0
				if r.grid.Len()*len(r.grid.Columns) > cells {
					return io.EOF
				}
			case "c":
				return r.cell(in, e)
			case "mergeCell":
				r.addMerge(attribute(e, "ref"))
			}
			return nil
		})
	})
	if err != nil {
		return nil, cmp.Or(r.tooLarge, damaged(err))
	}
	r.endRow()
	return &r.grid, r.fillMerges()
}

func (r *sheetReader) endRow() {
	if r.open {
		r.grid.EndRow(r.row)
	}
	r.open = false
}

func (r *sheetReader) cell(in *xml.Decoder, e xml.StartElement) error {
	at := r.column + 1
	if name := attribute(e, "r"); name != "" {
		var err error
		at, _, err = excelize.CellNameToCoordinates(name)
		if err != nil || at <= r.column {
			return fmt.Errorf("the cell %.20q is out of place", name)
		}
	}
	r.column = at
	stored, formula, err := content(in)
	if err != nil {
		return err
	}
	cell := column.Cell{Text: stored, Kind: column.Text}
	switch kind := attribute(e, "t"); {
	case stored == "":
		if formula && kind != "str" && r.grid.Warnings == nil {
			r.grid.Warn(r.row, "formulas have no saved results, and are read as missing; "+
				"open the workbook in a spreadsheet and save it")
		}
	case kind == "s":
		i, err := strconv.Atoi(strings.TrimSpace(stored))
		if err != nil || i < 0 || i >= len(r.texts) {
			return errors.New("a cell's text is lost")
		}
		cell.Text = r.texts[i]
	case kind == "b":
		cell = column.Cell{Text: strconv.FormatBool(stored == "1" || stored == "true"), Kind: column.Bool}
	case kind == "e":
		cell.Kind = column.Null
	case kind == "d":
		t, layout := (column.Cell{Text: strings.Replace(strings.TrimSuffix(stored, "Z"), "T", " ", 1)}).Time()
		if layout != "" {
			cell = timeCell(t.UTC())
		}
	case kind == "" || kind == "n":
		style, _ := strconv.Atoi(attribute(e, "s"))
		cell = r.number(stored, style)
	}
	if strings.TrimSpace(cell.Text) == "" {
		return nil
	}
	r.tooLarge = cmp.Or(r.count(cell), grid.CheckSize(r.grid.Len()+1, max(at, len(r.grid.Columns))))
	if r.tooLarge == nil {
		r.grid.Column(at - 1).Add(cell)
		r.open = true
	}
	return r.tooLarge
}

// count refuses a sheet whose cells, which may all repeat one long text, hold too much.
func (r *sheetReader) count(cell column.Cell) error {
	r.bytes += int64(len(cell.Text))
	return grid.CheckBytes(r.size, r.bytes)
}

func (r *sheetReader) addMerge(span string) {
	from, to, _ := strings.Cut(span, ":")
	left, top, err := excelize.CellNameToCoordinates(from)
	_, bottom, _ := excelize.CellNameToCoordinates(to)
	if err == nil && bottom > top && left <= len(r.grid.Columns) {
		r.merges = append(r.merges, merge{left - 1, top, bottom})
	}
}

// fillMerges gives the value of a merged cell to every row that it spans. It is not
// spread across columns, which would turn a title into a header.
func (r *sheetReader) fillMerges() error {
	slices.SortFunc(r.merges, func(a, b merge) int { return a.top - b.top })
	for _, merges := range groupby.Key(r.merges, func(m merge) int { return m.column }) {
		j := merges[0].column
		filled := new(column.Column)
		var value column.Cell
		bottom := 0
		for i, line := range r.grid.Lines {
			cell := r.grid.Columns[j].Cell(i)
			for ; len(merges) > 0 && merges[0].top <= int(line); merges = merges[1:] {
				value = cell
				bottom = merges[0].bottom
			}
			if int(line) <= bottom && cell.Text == "" {
				cell = value
				if err := r.count(cell); err != nil {
					return err
				}
			}
			filled.Add(cell)
		}
		r.grid.Columns[j] = filled
	}
	return nil
}
