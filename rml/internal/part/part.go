// Package part is the file that one shard of a run leaves. Package shard is its public face.
package part

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"os"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
	"github.com/rml-notebooks/robustml/rml/internal/output"
	"github.com/rml-notebooks/robustml/rml/internal/program"
	"github.com/rml-notebooks/robustml/rml/internal/value"
)

// The kinds of run.
const (
	Sweep      = "sweep"
	Comparison = "comparison"
)

// The environment variables in which rml submit tells a task what to do.
const (
	EnvShard = "RML_SHARD"      // its shard, as I/N
	EnvFile  = "RML_SHARD_FILE" // the file to write
)

// A Part is the result of one shard.
type Part struct {
	Header
	// Body is the result itself, in a format that the kind of run chooses.
	Body []byte
}

// A Header says which run a part belongs to, and where it was made.
type Header struct {
	Kind  string
	Shard string // as I/N
	// Facts are what the result depends on. The parts of a run agree on them all.
	Facts []Fact
	// CPU names the type of processor, and Build is a hash of the program. Parts
	// that differ in these are merged with a warning.
	CPU, Build string
	// Programs are the outside learners that this part ran. No two parts may differ on one.
	Programs []program.Version `json:",omitempty"`
}

// A Fact is one input of a run, such as its seed.
type Fact struct {
	Name, Value string
}

// Hashed returns a fact about a value too large to state, such as a data set or a
// learner. It goes by the value's types and fields. It cannot see the variables that a
// function captures.
func Hashed(name string, v any) Fact {
	byName := func(f reflect.Value) (string, error) { return runtime.FuncForPC(f.Pointer()).Name(), nil }
	observer := value.Observer{Func: byName, AllFields: true, Lenient: true}
	sum, _ := value.Digest(v, observer) // only a dataframe that holds an error fails
	return Fact{name, fmt.Sprintf("hash %x", sum[:8])}
}

// New returns a part that was made by this program, on this machine.
func New(kind, shard string, facts []Fact, body []byte, programs ...program.Version) *Part {
	return &Part{Header{kind, shard, facts, processor(), build(), programs}, body}
}

// processor names the architecture, with those of its extensions that change rounding.
func processor() string {
	name := runtime.GOARCH
	if cpu.X86.HasFMA {
		name += ", FMA"
	}
	if cpu.X86.HasAVX2 {
		name += ", AVX2"
	}
	return name
}

var build = sync.OnceValue(func() string {
	path, _ := os.Executable() // without it, the file cannot be read
	content, err := os.ReadFile(path)
	if err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(content))
})

// Format is that of a part's file.
var Format = codec.Format{Name: "shard.Part", Version: 2}

// stored is the first two lines of a file. The body follows them.
type stored struct {
	Header
	Size     int
	Checksum uint32
}

// MarshalBinary encodes the part in a versioned format.
func (p *Part) MarshalBinary() ([]byte, error) {
	format := Format
	if p.Programs == nil { // which is all that version 2 adds
		format.Version = 1
	}
	head, err := codec.Marshal(format, stored{p.Header, len(p.Body), crc32.ChecksumIEEE(p.Body)})
	return append(head, p.Body...), err
}

// UnmarshalBinary decodes what [Part.MarshalBinary] wrote.
func (p *Part) UnmarshalBinary(data []byte) error { return p.decode(slices.Clone(data)) }

// decode is UnmarshalBinary, but keeps a part of data as the body.
func (p *Part) decode(data []byte) error {
	_, rest, _ := bytes.Cut(data, []byte("\n"))
	_, body, _ := bytes.Cut(rest, []byte("\n"))
	s, err := codec.Unmarshal[stored](Format, data[:len(data)-len(body)])
	if err != nil {
		return err
	}
	if s.Size != len(body) || s.Checksum != crc32.ChecksumIEEE(body) {
		return Format.Damaged()
	}
	*p = Part{s.Header, body}
	return nil
}

// Load reads a part from a file, and checks that it is whole.
func Load(path string) (*Part, error) {
	trail.Add(trail.Read, path)
	if output.Foreign(path, Format.Name) { // a glance refuses any other file, however large
		return nil, fmt.Errorf("%q is not a shard; name only the files that --shard wrote", path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// A merge holds both the file and what it encodes.
	if err := memory.Check(2 * float64(info.Size())); err != nil {
		return nil, fmt.Errorf("cannot read %q: %w; merge where there is more memory", path, err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := new(Part)
	err = Format.Damaged()
	if bytes.Contains(data, []byte("\n")) {
		err = p.decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%q: %w", path, err)
	}
	return p, nil
}

// Each passes the bodies of all the parts of a run to use, reading one at a time. The files
// are in the order of their shards, as shard.Open found them. It stops at the first error,
// and adds the file's name to it.
func Each(paths []string, use func(index int, body []byte) error) error {
	var first Header
	for i, path := range paths {
		p, err := Load(path)
		if err != nil {
			return err
		}
		if i == 0 {
			first = p.Header
		}
		expected := fmt.Sprintf("%d/%d", i, len(paths))
		if p.Shard != expected || p.Kind != first.Kind || !slices.Equal(p.Facts, first.Facts) {
			return fmt.Errorf("shard: the files changed while %q was being merged; merge again", path)
		}
		if err := use(i, p.Body); err != nil {
			return fmt.Errorf("%q: %w", path, err)
		}
	}
	return nil
}
