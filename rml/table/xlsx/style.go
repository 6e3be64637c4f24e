package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// A style is what a number format says about the meaning of a number.
type style struct {
	date  bool // or a time of day
	zeros int  // the digits that a code such as 00123 is padded to
}

// literals matches the parts of a number format that say nothing of its type.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general`)

// duration matches the formats of elapsed hours, minutes and seconds.
var duration = regexp.MustCompile(`\[(h|mm?\]|s)`)

func parseFormat(code string) style {
	code = strings.ToLower(code)
	if len(code) > 1 && len(code) < 30 && strings.Trim(code, "0") == "" {
		return style{zeros: len(code)}
	}
	elapsed := duration.MatchString(code)
	return style{date: !elapsed && strings.ContainsAny(literals.ReplaceAllString(code, ""), "ymdhs")}
}

func (w *workbook) readStyles(part string) error {
	if part == "" {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var sheet struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	if err := w.decode(part, &sheet); err != nil {
		return err
	}
	formats := map[int]style{}
	for _, span := range [][2]int{{14, 22}, {27, 36}, {45, 45}, {47, 47}, {50, 58}, {71, 78}, {80, 81}} { // built in
		for id := span[0]; id <= span[1]; id++ {
			formats[id] = style{date: true}
		}
	}
	for _, f := range sheet.Custom {
		formats[f.ID] = parseFormat(f.Code)
	}
	for _, f := range sheet.Cells {
		w.styles = append(w.styles, formats[f.ID])
	}
	return nil
}

// number returns the cell for a stored number in one of the workbook's styles.
func (w *workbook) number(stored string, styleIndex int) column.Cell {
	v, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil {
		return column.Cell{Text: stored, Kind: column.Text}
	}
	var s style
	if styleIndex >= 0 && styleIndex < len(w.styles) {
		s = w.styles[styleIndex]
	}
	const lastDay = 2958465 // of the year 9999
	whole := column.Cell{Text: stored, Kind: column.Number}
	switch {
	case s.date && v >= 0 && v < lastDay:
		return w.date(v)
	case s.zeros > 0 && v >= 0 && v == math.Trunc(v) && v < 1e15:
		return column.Cell{Text: fmt.Sprintf("%0*d", s.zeros, int64(v)), Kind: column.Text}
	case v >= 1e15 && strings.Trim(stored, "0123456789") == "" && whole.Valid():
		return whole
	}
	return column.FloatCell(v, 64) // 0.1 is stored as 0.10000000000000001
}

const millisPerDay = 24 * 60 * 60 * 1000

var dayZero = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

// date returns the cell for a count of days, to the millisecond.
func (w *workbook) date(days float64) column.Cell {
	start := dayZero
	if w.date1904 {
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 61 { // Excel has a 29 February in 1900
		start = start.AddDate(0, 0, 1)
	}
	t := time.UnixMilli(start.UnixMilli() + int64(math.Round(days*millisPerDay))).UTC()
	if days < 1 {
		return column.Cell{Text: t.Format("15:04:05.999"), Kind: column.Text}
	}
	return timeCell(t)
}

func timeCell(t time.Time) column.Cell {
	return column.Cell{Text: strings.TrimSuffix(t.Format(column.LocalLayout), " 00:00:00"), Kind: column.Time}
}
