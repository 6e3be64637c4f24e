package inputs

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// library is the module of rml.
const library = workspace.Module

// foundations are the modules that rml is built on, as a page names them.
var foundations = map[string]string{
	"gonum.org/v1/gonum": "gonum", "gonum.org/v1/plot": "gonum/plot", "github.com/go-gota/gota": "gota",
}

const gonb = "github.com/janpfeifer/gonb"

// trusted reports whether a package's results are known to depend only on its
// arguments and on files. Such a package may look at the clock to show progress.
func trusted(p *listed) bool {
	return under(p.ImportPath, library+"/rml") || under(p.ImportPath, library+"/data") ||
		p.Module != nil && (foundations[p.Module.Path] != "" || p.Module.Path == gonb)
}

func under(importPath, parent string) bool {
	return importPath == parent || strings.HasPrefix(importPath, parent+"/")
}

// unwatchable are the packages whose every use reaches past package os.
var unwatchable = []string{
	"C", "crypto/rand", "crypto/tls", "database/sql", "golang.org/x/sys/unix",
	"net", "net/http", "net/rpc", "net/smtp", "net/textproto", "os/exec", "os/user", "plugin", "syscall",
}

var unseeded = regexp.MustCompile(`^(ExpFloat|Float|Int|N$|NormFloat|Perm|Read|Shuffle|Uint)`)

// ambient matches, by package, the names that give a different answer each time.
var ambient = map[string]*regexp.Regexp{
	"time":         regexp.MustCompile(`^(Now|Since|Until)$`),
	"os":           regexp.MustCompile(`^(Environ|Getpid|Getppid|Hostname|NewFile|Readlink|StartProcess|Stdin)$`),
	"math/rand":    unseeded,
	"math/rand/v2": unseeded,
}

// scan returns a Go file's imports, and the first thing in it that cannot be watched.
func scan(filename string) (imports []string, untracked string, err error) {
	file, err := parser.ParseFile(token.NewFileSet(), filename, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, "", err
	}
	var found []string
	byName := map[string]string{}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
		imports = append(imports, importPath)
		name := path.Base(strings.TrimSuffix(importPath, "/v2"))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		byName[name] = importPath
		// GoNB keeps the import of an earlier cell under the name _.
		if name != "_" && slices.Contains(unwatchable, importPath) || name == "." && ambient[importPath] != nil {
			found = append(found, importPath)
		}
	}
	for n := range ast.Preorder(file) {
		if s, ok := n.(*ast.SelectorExpr); ok {
			if id, ok := s.X.(*ast.Ident); ok && ambient[byName[id.Name]] != nil && ambient[byName[id.Name]].MatchString(s.Sel.Name) {
				found = append(found, id.Name+"."+s.Sel.Name)
			}
		}
	}
	if found != nil {
		untracked = found[0]
	}
	return imports, untracked, nil
}

// untracked says what cannot be watched in the given packages and their imports.
func (g *Graph) untracked(imports []string) []string {
	for _, p := range g.reach(imports, trusted) {
		if p.Error != nil || p.Module == nil {
			return []string{fmt.Sprintf("it imports %s, which go.mod does not provide", p.ImportPath)}
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			if _, use, err := scan(filepath.Join(p.Dir, name)); err != nil {
				return []string{fmt.Sprintf("package %s cannot be read", p.ImportPath)}
			} else if use != "" {
				return []string{fmt.Sprintf("package %s uses %s", p.ImportPath, use)}
			}
		}
	}
	return nil
}

// command matches a line that GoNB obeys itself.
var command = regexp.MustCompile(`(?m)^(?://gonb:)?(!.|%[ \t]*\S+)`)

// harmless are the commands that only arrange the cell's own code.
var harmless = []string{"%%", "%main", "%args", "%exec", "%test", "%rm", "%remove", "%ls", "%list", "%reset", "%help"}

// untrackedCommand describes a cell's first command that cannot be watched, or returns "".
func untrackedCommand(cell *notebook.Cell) string {
	for _, m := range command.FindAllStringSubmatch(cell.Text(), -1) {
		if m[1][0] == '!' {
			return "runs a shell command"
		} else if !slices.Contains(harmless, m[1]) {
			return fmt.Sprintf("uses the command %q", m[1])
		}
	}
	return ""
}
