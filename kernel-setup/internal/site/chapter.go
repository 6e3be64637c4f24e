package site

import (
	"cmp"
	"fmt"
	"html/template"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
	"github.com/rml-notebooks/robustml/rml/claim"
)

const chapterTemplate = "chapter"

// A cell is prose, or code with its outputs.
type cell struct {
	Anchor      string
	Place       string // As a warning names it.
	Prose       *prose.Text
	Code        string
	Highlighted template.HTML // The code, as a page shows it.
	Folded      bool
	Solution    bool // It is folded whole, so as not to give an answer away.
	Outputs     []output
}

// Lines counts the lines of the cell's code.
func (c *cell) Lines() int { return strings.Count(c.Code, "\n") + 1 }

// layOut makes the sheet of a notebook, whose number is 0 if it is the only one.
// An error names the cell at fault.
func layOut(p Page, number int, f form) (*sheet, error) {
	name := p.Chapter.Name
	sh := newSheet(chapterTemplate, name+".html",
		book.Heading(path.Base(name)), p.Chapter.String(), filepath.Dir(p.Chapter.Path))
	sh.Provenance, sh.Stale, sh.form = p.Provenance, p.Stale, f
	sh.Number = number
	sh.page = prose.NewPage(number)
	sh.language = p.Notebook.Language()
	sh.guest = p.Notebook.Foreign() || p.Notebook.RanElsewhere()
	front, err := frontMatterOf(p.Notebook)
	if err != nil {
		return nil, fmt.Errorf("cell 1: %w", err)
	}
	cells, err := applyTags(p.Notebook, front, p.HideCode)
	if err != nil {
		return nil, err
	}
	if f == onPaper && number == 0 {
		cells = paperWithin(cells, front)
	}
	cards, err := sh.readCards(cells)
	if err != nil {
		return nil, err
	}
	for _, c := range cells {
		if c.Type == notebook.Markdown {
			sh.page.Foresee(c.Text())
		}
	}
	if err := sh.apply(front, "cell 1"); err != nil {
		return nil, fmt.Errorf("cell 1: %w", err)
	}
	var bare exhibits // Those of the last cell.
	for i, c := range cells {
		laid := &cell{
			Anchor:   sh.anchor("cell-" + cmp.Or(c.ID(), strconv.Itoa(i+1))),
			Place:    sh.origin + ": " + c.place(),
			Folded:   c.folded,
			Solution: c.solution && c.Type != notebook.Raw,
		}
		text := c.Text()
		if c.number == 1 {
			text = strings.TrimPrefix(text, front.source)
		}
		switch c.Type {
		case notebook.Markdown:
			err = sh.layOutProse(laid, c, text, bare, i > 0 && cells[i-1].Count > 0)
			bare = exhibits{}
		case notebook.Code:
			bare, err = sh.layOutCode(laid, c, cards)
		case notebook.Raw:
			if strings.TrimSpace(text) != "" {
				sh.warn(c.place(),
					"a raw cell is in the download, but not on the page: make it a Markdown cell, or tag it remove-cell")
			}
		}
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", c.number, err)
		}
		sh.Cells = append(sh.Cells, laid)
	}
	sh.finish(front)
	if f == onPaper {
		sh.forPaper()
		return sh, nil // A paper has no download.
	}
	return sh, sh.offer(*p.Notebook, cells)
}

func (c shown) place() string { return "cell " + strconv.Itoa(c.number) }

// HasCode reports whether the sheet shows any code that can be folded.
func (sh *sheet) HasCode() bool {
	return slices.ContainsFunc(sh.Cells, func(c *cell) bool { return c.Code != "" })
}

// layOutProse gives the exhibits of the cell before, which may have run, their captions.
func (sh *sheet) layOutProse(laid *cell, c shown, text string, bare exhibits, ran bool) (err error) {
	captions, rest := cutCaptions(text)
	figures, wanted := len(bare.figures), 0
	var spare []string
	for _, caption := range captions {
		found, err := sh.caption(&bare, caption, c)
		if err != nil {
			return err
		}
		if !found {
			spare = append(spare, string(caption.kind)+": "+caption.text)
		}
		if caption.kind == prose.Figure {
			wanted++
		} else if !found && ran {
			sh.warn(c.place(), "it has a caption for a table that the cell before it does not show")
		}
	}
	if wanted > figures && ran {
		sh.faults = append(sh.faults, sh.fault(c.place(), fmt.Errorf(
			"it has more captions (%d) than the cell before it has figures (%d): remove or reword one", wanted, figures)))
	}
	laid.Prose, err = sh.read(strings.Join(append(spare, rest), "\n\n"), prose.Authored, c.place(), c.Attachments)
	return err
}

// layOutCode returns the exhibits to which the cell's options gave no captions.
func (sh *sheet) layOutCode(laid *cell, c shown, cards map[*notebook.Output]*card) (e exhibits, err error) {
	laid.Code = codeOf(c.Cell)
	for _, out := range c.Outputs {
		o := output{Card: cards[out]}
		if o.Card == nil {
			o, err = sh.layOutOutput(out, c.place())
			if err != nil {
				return e, fmt.Errorf("in its output: %w", err)
			}
		}
		if f := o.Figure; f != nil {
			f.Number = sh.page.Next(prose.Figure)
			f.Anchor = sh.anchor("figure-" + f.Number[strings.LastIndex(f.Number, ".")+1:])
			sh.figures, e.figures = append(sh.figures, f), append(e.figures, f)
		}
		if o.Prose != nil {
			e.tables = append(e.tables, o.Prose.Grids()...)
		}
		if o != (output{}) {
			laid.Outputs = append(laid.Outputs, o)
		}
	}
	options, err := c.Options()
	if err != nil {
		return e, err
	}
	if len(options.Unknown) > 0 {
		sh.warn(c.place(), "these options have no effect: "+strings.Join(options.Unknown, ", "))
	}
	err = sh.captionFromOptions(&e, options, c)
	return e, err
}

// readCards finds the sheet's cards, and reserves their anchors before a heading can take one.
func (sh *sheet) readCards(cells []shown) (map[*notebook.Output]*card, error) {
	cards := map[*notebook.Output]*card{}
	for _, c := range cells {
		for _, out := range c.Outputs {
			if _, ok := out.Data[claim.MediaType]; !ok {
				continue
			}
			r, err := claim.ParseReport([]byte(out.Data.Text(claim.MediaType)))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.place(), err)
			}
			if j := slices.IndexFunc(sh.cards, func(other *card) bool { return other.ID == r.ID }); j >= 0 {
				return nil, fmt.Errorf("%s and %s both show the claim %s: give each card its own ID",
					sh.cards[j].place, c.place(), r.ID)
			}
			cards[out] = &card{Report: r, Sheet: sh, place: c.place()}
			sh.anchors[r.ID] = true
			sh.cards = append(sh.cards, cards[out])
		}
	}
	return cards, nil
}
