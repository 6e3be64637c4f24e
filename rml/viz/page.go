package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

// A page is a whole figure in the course of being drawn: a grid of charts,
// with what they share. A single plot is a grid of one.
type page struct {
	theme         *theme
	charts        []*chart
	rows, columns int
	grid          bool // the figure is one of panels
	size          vg.Point
	title         string
	legend        []entry
	notes         []string

	// The layout.
	heading, foot string
	key           legendBox
	left          vg.Length // where the heading, legend and notes start
}

// newPage checks the figure, and measures its charts.
func newPage(f *Figure) (*page, error) {
	if f == nil {
		return nil, errNilFigure
	}
	if f.err != nil {
		return nil, f.err
	}
	panels := []*Figure{f}
	grid := new(Figure)
	if f.columns > 0 {
		panels, grid = f.panels, f
	}
	pg := &page{columns: max(f.columns, 1), grid: f.columns > 0, title: grid.title, notes: slices.Clone(grid.notes)}
	pg.rows = (len(panels) + pg.columns - 1) / pg.columns
	if err := pg.chooseSizeAndFont(f); err != nil {
		return nil, err
	}
	if pg.grid {
		pg.theme.chartTitle.Font.Size = pg.theme.em
	}
	for i, panel := range panels {
		c, err := newChart(panel, grid, pg.theme)
		if err != nil {
			return nil, pg.wrapError(i, err)
		}
		c.measure()
		pg.charts = append(pg.charts, c)
	}
	for _, to := range pg.charts {
		for _, from := range pg.charts {
			if grid.shareX {
				to.x.extent.Merge(from.x.extent)
			}
			if grid.shareY {
				to.y.extent.Merge(from.y.extent)
			}
		}
	}
	return pg, nil
}

// wrapError says which panel an error belongs to.
func (pg *page) wrapError(panel int, err error) error {
	if pg.grid {
		return fmt.Errorf("panel %d: %w", panel+1, err)
	}
	return err
}

// compose readies figures for drawing. Several are the frames of a flipbook,
// which share their looks, limits and layout.
func compose(figures ...*Figure) (pages []*page, err error) {
	wrapError := func(frame int, err error) error {
		if len(figures) > 1 {
			return fmt.Errorf("frame %d: %w", frame+1, err)
		}
		return err
	}
	var charts []*chart
	for i, f := range figures {
		pg, err := newPage(f)
		if err == nil && i > 0 {
			err = pg.checkLike(pages[0])
		}
		if err != nil {
			return nil, wrapError(i, err)
		}
		pages = append(pages, pg)
		charts = append(charts, pg.charts...)
	}
	assignStyles(charts)
	acrossFrames(pages, func(to, from *chart) {
		to.x.merge(from.x)
		to.y.merge(from.y)
	})
	for i, pg := range pages {
		for k, c := range pg.charts {
			if err := c.build(pg.size.X / vg.Length(pg.columns)); err != nil {
				return nil, wrapError(i, pg.wrapError(k, err))
			}
		}
	}
	// A surface's values are known only once it is built.
	acrossFrames(pages, func(to, from *chart) { to.colourScale.extent.Merge(from.colourScale.extent) })
	for _, c := range charts {
		c.settleColourScale()
		c.legend = c.entries()
	}
	for _, pg := range pages {
		pg.shareLegend()
		pg.shareLabels()
	}
	return pages, layOut(pages)
}

func (pg *page) chooseSizeAndFont(f *Figure) error {
	width := cmp.Or(f.width, 6.5)
	if pg.columns > 1 {
		width = cmp.Or(f.width, 7.5)
	}
	pg.size = vg.Point{X: vg.Length(width) * vg.Inch, Y: vg.Length(f.height) * vg.Inch}

	// From 8 points in a journal's column to 10 across a page, less in panels.
	size := 8 + 2*(width-3.25)/3.25 - 0.6*float64(pg.columns-1)
	size = cmp.Or(f.fontSize, max(8, min(10, size)))
	family := typeset.Liberation(font.Variant(cmp.Or(f.font, Sans)))
	var extra []font.Face
	if f.fontFile != "" {
		face, err := typeset.Load(f.fontFile)
		if err != nil {
			return fmt.Errorf("FontFile %q: %w", f.fontFile, err)
		}
		family = face.Font
		extra = []font.Face{face}
	}
	pg.theme = newTheme(typeset.New(extra...), family, vg.Points(size))
	return nil
}

// shareLegend moves the legend to the page if one panel's legend serves for all.
func (pg *page) shareLegend() {
	longest := slices.MaxFunc(pg.charts, func(a, b *chart) int { return len(a.legend) - len(b.legend) }).legend
	users := 0
	for _, c := range pg.charts {
		if slices.ContainsFunc(c.legend, func(e entry) bool { return !slices.Contains(longest, e) }) {
			return
		}
		if len(c.legend) > 0 {
			users++
		}
	}
	if users < 2 {
		return
	}
	pg.legend = longest
	for _, c := range pg.charts {
		c.legend = nil
	}
}

// shareLabels keeps an axis label only at the edge of the grid, if every panel has it.
func (pg *page) shareLabels() {
	x, y := pg.charts[0].x.Label.Text, pg.charts[0].y.Label.Text
	sameX := !slices.ContainsFunc(pg.charts, func(c *chart) bool { return c.x.Label.Text != x })
	sameY := !slices.ContainsFunc(pg.charts, func(c *chart) bool { return c.y.Label.Text != y })
	for i, c := range pg.charts {
		if sameX && i+pg.columns < len(pg.charts) {
			c.x.Label.Text = ""
		}
		if sameY && i%pg.columns > 0 {
			c.y.Label.Text = ""
		}
	}
}

// footnotes gathers the notes of the page and its charts. A note that only
// some panels have names them.
func (pg *page) footnotes() string {
	var order []string
	owners := make(map[string][]string)
	for i, c := range pg.charts {
		for _, note := range c.notes {
			if owners[note] == nil {
				order = append(order, note)
			}
			owners[note] = append(owners[note], cmp.Or(c.title, fmt.Sprint("Panel ", i+1)))
		}
	}
	notes := slices.Clone(pg.notes)
	for _, note := range order {
		if len(owners[note]) < len(pg.charts) {
			note = "[" + strings.Join(owners[note], "; ") + "] " + note
		}
		notes = append(notes, note)
	}
	missing := pg.theme.setter.Missing()
	if len(missing) > 0 {
		codes := strings.Trim(fmt.Sprintf("%U", missing[:min(len(missing), 3)]), "[]")
		if len(missing) > 3 {
			codes += " …"
		}
		notes = slices.Insert(notes, 0, fmt.Sprintf("%c stands for a character that the font lacks (%s); set FontFile.",
			typeset.Placeholder, codes))
	}
	return strings.Join(notes, " ")
}
