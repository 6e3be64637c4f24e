package xlsx

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// maxPartBytes bounds each part of a workbook that is held whole: all but the cells
// and their texts.
const maxPartBytes = 64 << 20

// judgedCells is how many cells are read to judge what a sheet holds.
const judgedCells = 2000

// A workbook is what the sheets of a file share.
//
// The sheets are streamed through encoding/xml. Excelize tells a cell's type only from
// a sheet that it holds whole, at hundreds of bytes a cell, empty ones too.
type workbook struct {
	parts    map[string]*zip.File // by lower-case name
	size     int64                // of the file
	sheets   []sheet
	texts    []string
	styles   []style
	date1904 bool
}

type sheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"` // hidden or not
	Link  string `xml:"id,attr"`
	part  string
}

func read(ctx context.Context, file *io.SectionReader, name string) (*grid.Grid, error) {
	w, err := open(ctx, file)
	if err != nil {
		return nil, err
	}
	if g, err := w.readReview(ctx, name); g != nil || err != nil {
		return g, err
	}
	sheets, err := w.choose(ctx, name)
	if err != nil || sheets == nil {
		return new(grid.Grid), err
	}
	g, err := w.readSheet(ctx, sheets[0], grid.MaxCells)
	if err != nil {
		return nil, err
	}
	for _, s := range sheets {
		g.Sheets = append(g.Sheets, s.Name)
	}
	return g, nil
}

func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged (%w); open it in a spreadsheet and save it again", err)
}

func open(ctx context.Context, file *io.SectionReader) (*workbook, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, damaged(err)
	}
	w := &workbook{parts: map[string]*zip.File{}, size: file.Size()}
	unpacked := int64(0)
	for _, part := range archive.File {
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
		unpacked += int64(min(part.UncompressedSize64, grid.MaxBytes+1)) // zip holds each part to its word
	}
	const xmlPerByte = 2 // a cell takes about half as much in memory as in a sheet
	if err := cmp.Or(grid.CheckBytes(file.Size(), unpacked), grid.CheckMemory(float64(unpacked/xmlPerByte))); err != nil {
		return nil, err
	}
	main := w.mainPart()
	if main == "" {
		return nil, errors.New("the file is a zip archive but not an .xlsx workbook; " +
			"unpack it, or save it as .xlsx or CSV")
	}
	var book struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheet `xml:"sheets>sheet"`
	}
	links, errLinks := w.links(main)
	if err := errors.Join(w.decode(main, &book), errLinks); err != nil {
		return nil, damaged(err)
	}
	worksheets := map[string]string{} // by link
	parts := map[string]string{}      // by type
	for _, link := range links {
		parts[link.Type] = link.Target
		if link.Type == "worksheet" {
			worksheets[link.ID] = link.Target
		}
	}
	for _, s := range book.Sheets {
		s.part = worksheets[s.Link]
		if s.part != "" { // and not a chart
			w.sheets = append(w.sheets, s)
		}
	}
	w.date1904 = book.Properties.Date1904
	if err := errors.Join(w.readStyles(parts["styles"]), w.readTexts(ctx, parts["sharedStrings"])); err != nil {
		return nil, damaged(err)
	}
	return w, nil
}

// A link is a relationship of one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"` // the last word of it
	Target string `xml:",attr"` // a key of the workbook's parts
}

// links returns the links from a part, or from the whole package if that is "".
func (w *workbook) links(from string) ([]link, error) {
	var all struct {
		Links []link `xml:"Relationship"`
	}
	folder, name := path.Split(from)
	err := w.decode(folder+"_rels/"+name+".rels", &all)
	for i, l := range all.Links {
		target := strings.ToLower(l.Target)
		if !path.IsAbs(target) {
			target = path.Join("/", folder, target)
		}
		all.Links[i] = link{l.ID, path.Base(l.Type), target[1:]}
	}
	return all.Links, err
}

// mainPart returns the part that lists the sheets, or "" if the package is no workbook.
func (w *workbook) mainPart() string {
	const usual = "xl/workbook.xml"
	links, _ := w.links("") // without them, the usual place is tried
	for _, l := range links {
		var root struct{ XMLName xml.Name }
		if l.Type == "officeDocument" && w.decode(l.Target, &root) == nil && root.XMLName.Local == "workbook" {
			return l.Target
		}
	}
	if w.parts[usual] == nil {
		return ""
	}
	return usual
}

// stream calls use with a decoder of one part.
func (w *workbook) stream(part string, use func(*xml.Decoder) error) error {
	if w.parts[part] == nil {
		return fmt.Errorf("it lacks %q", part)
	}
	r, err := w.parts[part].Open()
	if err != nil {
		return err
	}
	return errors.Join(use(xml.NewDecoder(r)), r.Close())
}

func (w *workbook) decode(part string, into any) error {
	if f := w.parts[part]; f != nil && f.UncompressedSize64 > maxPartBytes {
		return fmt.Errorf("%q is over the limit of %d MiB", part, maxPartBytes>>20)
	}
	return w.stream(part, func(in *xml.Decoder) error { return in.Decode(into) })
}

// choose returns the sheet to read, and after it the other visible ones that hold
// anything. Without a name it takes the first that is not slight beside another, as
// a cover or a list of notes is.
func (w *workbook) choose(ctx context.Context, name string) ([]sheet, error) {
	if name != "" {
		var names []string
		for _, s := range w.sheets {
			names = append(names, s.Name)
			if strings.EqualFold(s.Name, name) {
				return []sheet{s}, nil
			}
		}
		return nil, &grid.SheetError{Sheets: names}
	}
	if len(w.sheets) == 1 {
		return w.sheets, nil
	}
	var sheets []sheet
	var sizes []int
	for _, s := range w.sheets {
		if strings.HasSuffix(strings.ToLower(s.State), "hidden") {
			continue
		}
		g, err := w.readSheet(ctx, s, judgedCells)
		if err != nil {
			return nil, err
		}
		if g.Len() > 0 {
			sheets = append(sheets, s)
			sizes = append(sizes, min(judgedCells, (g.Len()-1)*(len(g.Columns)-1)))
		}
	}
	if sheets == nil {
		return nil, nil
	}
	largest := slices.Max(sizes)
	first := slices.IndexFunc(sizes, func(size int) bool { return 8*size >= largest })
	return slices.Concat(sheets[first:first+1], sheets[:first], sheets[first+1:]), nil
}
