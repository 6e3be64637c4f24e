package notebook

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strings"
)

var (
	// otherLanguage matches a cell that GoNB does not read as Go.
	otherLanguage = regexp.MustCompile(`^%%(writefile|script|bash|sh|gx)\b`)
	// mainMagic matches the line after which a cell holds statements.
	mainMagic = regexp.MustCompile(`^(//gonb:)?(%%(\s|$)|%main)`)
)

// A line is one of a code cell's, as GoNB reads it.
type line struct {
	text      string // Without its ending.
	magic     bool   // It is a command to GoNB.
	statement bool   // It is the line %%, or comes after that.
}

// goLines returns the lines of a cell's code, or none if that is not Go.
func goLines(code string) []line {
	if otherLanguage.MatchString(code) {
		return nil
	}
	var all []line
	statement, continued := false, false
	for text := range strings.SplitSeq(code, "\n") {
		opens := !continued && mainMagic.MatchString(text)
		magic := continued || opens || strings.HasPrefix(text, "%") || strings.HasPrefix(text, "!")
		statement = statement || opens
		continued = magic && strings.HasSuffix(text, `\`)
		all = append(all, line{text, magic, statement})
	}
	return all
}

// A Program is a cell's code as a Go file, in which the statements are those of main.
type Program struct {
	*ast.File
	split int // The offset in the code at which the statements start.
}

const header, opening = "package main;", "func main() {"

// ParseGo reads a cell's code, with spaces in place of magics. No line moves.
func ParseGo(files *token.FileSet, code string) (*Program, error) {
	var declarations, statements string
	for _, l := range goLines(code) {
		if l.magic {
			l.text = strings.Repeat(" ", len(l.text))
		}
		if l.statement {
			statements += l.text + "\n"
		} else {
			declarations += l.text + "\n"
		}
	}
	file, err := parser.ParseFile(files, "", header+declarations+opening+statements+"}", 0)
	return &Program{file, len(declarations)}, err
}

// Offset returns where a position in the program is in the cell's code.
func (p *Program) Offset(pos token.Pos) int {
	offset := int(pos-p.FileStart) - len(header)
	if offset >= p.split {
		offset -= len(opening)
	}
	return offset
}

// Declared returns the names that some declarations add to their package.
func Declared(declarations []ast.Decl) (names []*ast.Ident) {
	for _, d := range declarations {
		switch d := d.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil && d.Name.Name != "main" {
				names = append(names, d.Name)
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch spec := spec.(type) {
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				}
			}
		}
	}
	return names
}
