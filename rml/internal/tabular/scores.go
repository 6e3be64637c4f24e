package tabular

// A Score is a cell that holds a mean and its deviation, each already written as a number.
type Score struct {
	Mean, Deviation string // either is empty if there is none
	Bold, Dagger    bool
}

func (s Score) cell() cell {
	if s.Mean == "" {
		return missingCell
	}
	text, formula := s.Mean, s.Mean
	if s.Deviation != "" {
		text += " ± " + s.Deviation
		formula += ` \pm ` + s.Deviation
	}
	c := cell{plain: text, markdown: text, latex: formula}
	if s.Bold {
		c = cell{plain: "*" + text, markdown: "**" + text + "**", latex: `\mathbf{` + formula + "}"}
	}
	if s.Dagger {
		c = cell{plain: c[plain] + "†", markdown: c[markdown] + "†", latex: c[latex] + `^\dagger`}
	}
	c[latex] = "$" + c[latex] + "$"
	return c
}

// AddText adds a column of text. Every column of a grid must be of one length.
func (g *Grid) AddText(heading string, texts []string) {
	c := column{cells: []cell{textCell(heading)}}
	for _, text := range texts {
		c.cells = append(c.cells, textCell(text))
	}
	g.columns = append(g.columns, c)
}

// AddScores adds a column of scores.
func (g *Grid) AddScores(heading string, scores []Score) {
	c := column{numeric: true, cells: []cell{textCell(heading)}}
	for _, s := range scores {
		c.cells = append(c.cells, s.cell())
	}
	g.columns = append(g.columns, c)
}
