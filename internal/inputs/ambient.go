package inputs

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rml-notebooks/robustml/internal/trail"
)

// Library is the module of rml.
const Library = "github.com/rml-notebooks/robustml"

// The kinds of note that only a scan makes. The value of each is a name in the code.
const (
	// Ambient is what can differ from run to run unseen, such as the clock or the network.
	Ambient trail.Kind = "ambient"
	// Unnamed reads a file whose name is not a constant.
	Unnamed trail.Kind = "unnamed"
	// Arguments reads the command line.
	Arguments trail.Kind = "arguments"

	// logs prints the time, which changes a notebook's outputs but no result.
	logs trail.Kind = "logs"

	pure  trail.Kind = "" // It depends on its arguments alone.
	zone  trail.Kind = zoneVariable
	cores trail.Kind = coresVariable
	here  trail.Kind = folderVariable
)

// rules say what each name in the standard library and in gonum depends on. Each has
// patterns for [path.Match], and the first that matches decides. A name in the standard
// library that none matches is ambient, so a new package is in doubt until it is listed.
var rules = []struct {
	kind     trail.Kind
	patterns string
}{
	{trail.Read, `os.Open os.OpenFile os.ReadFile os.ReadDir os.Stat io/ioutil.ReadFile archive/zip.OpenReader`},
	{trail.Wrote, `os.Create os.WriteFile io/ioutil.WriteFile`},
	{trail.Variable, `os.Getenv os.LookupEnv`},
	{Unnamed, `os.DirFS os.OpenRoot os.OpenInRoot io/ioutil.ReadDir path/filepath.Glob path/filepath.Walk*`},
	{Arguments, `os.Args flag.*`},
	{Ambient, `time.Now time.Since time.Until time.LoadLocation time.After* time.Tick time.NewTi* fmt.Scan*
		context.WithTimeout* context.WithDeadline* path/filepath.EvalSymlinks hash/maphash.*
		testing.Benchmark testing.B golang.org/x/sys/*.*`},
	{pure, `time.Duration time.*econd time.Minute time.Hour time.Sleep`},
	{zone, `time.*`},
	{cores, `runtime.NumCPU runtime.GOMAXPROCS`},
	{here, `os.Getwd path/filepath.Abs`},
	{logs, `log.Print* log.New log.Default log/slog.*`},

	// Its learners run other programs.
	{Ambient, Library + `/rml/external.*`},

	// The rest of GoNB talks to the reader, or keeps a cache of its own.
	{pure, `*/*/gonb/gonbui.Display* */*/gonb/gonbui.Update* */*/gonb/gonbui.Sync
		*/*/gonb/gonbui.SendData */*/gonb/gonbui/protocol.*`},
	{Ambient, `*/*/gonb/*.* */*/gonb/*/*.*`},

	// These draw from the global generator unless they are given a source.
	{Ambient, `gonum.org/v1/gonum/stat/dist*.* gonum.org/v1/gonum/stat/sample*.* gonum.org/v1/gonum/spatial/*tree.*
		gonum.org/v1/gonum/optimize.CmaEsChol gonum.org/v1/gonum/graph/*.* gonum.org/v1/gonum/graph/*/*.*`},
	{pure, `math/rand.New* math/rand.Rand math/rand.Source* math/rand.Zipf
		math/rand/v2.New* math/rand/v2.Rand math/rand/v2.Source math/rand/v2.Zipf math/rand/v2.PCG math/rand/v2.ChaCha8`},

	{pure, `os.Stdout os.Stderr os.Exit os.Err* os.Is* os.File* os.DirEntry os.Mode* os.O_* os.Path* os.DevNull
		os.TempDir os.CreateTemp os.Mkdir* os.Remove* os.Interrupt os.Signal os/signal.*
		runtime.GOOS runtime.GOARCH runtime.Version runtime.GC runtime.Gosched runtime.KeepAlive
		io/ioutil.ReadAll io/ioutil.Discard io/ioutil.NopCloser
		archive/*.* bufio.* bytes.* cmp.* compress/*.* container/*.* context.* crypto/md5.* crypto/sha*.* embed.*
		encoding.* encoding/*.* errors.* fmt.* hash.* hash/*.* html.* html/*.* image.* image/*.* image/*/*.* index/*.*
		io.* io/fs.* iter.* log.* maps.* math.* math/big.* math/bits.* math/cmplx.* net/url.* path.*
		path/filepath.* reflect.* regexp.* slices.* sort.* strconv.* strings.* sync.* sync/*.* testing.* text/*.*
		unicode.* unicode/*.* unique.* unsafe.*`},
}

// kinds remembers the rule for each name, since every cell repeats most of them.
var kinds sync.Map

// kindOf says what a name in a package depends on, besides code.
func (g Graph) kindOf(importPath, name string) trail.Kind {
	name = importPath + "." + name
	if kind, ok := kinds.Load(name); ok {
		return kind.(trail.Kind)
	}
	kind := pure
	if !Trusted(importPath) && (g[importPath] == nil || g[importPath].Standard) {
		kind = Ambient
	}
	for _, rule := range rules {
		if matchesAny(rule.patterns, name) {
			kind = rule.kind
			break
		}
	}
	kinds.Store(name, kind)
	return kind
}

func matchesAny(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // A test checks that each is well formed.
		return matches
	})
}

// trusted begin the import paths of the packages that need no scan. They note each
// file that they read, and look at the clock only to show progress.
var trusted = []string{
	Library + "/rml", Library + "/data", Library + "/internal",
	"gonum.org/v1/gonum", "gonum.org/v1/plot", "github.com/go-gota/gota", "github.com/janpfeifer/gonb",
}

// Trusted reports whether the package at an import path needs no scan.
func Trusted(importPath string) bool {
	return slices.ContainsFunc(trusted, func(parent string) bool { return Under(importPath, parent) })
}

// Under reports whether an import path is parent or lies below it.
func Under(importPath, parent string) bool {
	return importPath == parent || strings.HasPrefix(importPath, parent+"/")
}

// Untracked words a note that leaves a result in doubt, or returns "" for any other.
func Untracked(note trail.Note) string {
	switch note.Kind {
	case Ambient, logs:
		if strings.HasPrefix(note.Value, "distuv.") {
			return "uses " + note.Value + " without a Src, which may draw unseeded numbers"
		}
		return "uses " + note.Value
	case Unnamed:
		return "reads files with " + note.Value + ", by names that are not constants"
	}
	return ""
}
