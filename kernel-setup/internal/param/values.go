package param

import (
	"fmt"
	"go/token"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Values holds, by name, the text that the user gave for parameters.
type Values map[string]string

// Parse reads arguments of the form NAME=VALUE.
func Parse(args []string) (Values, error) {
	values := Values{}
	for _, arg := range args {
		name, value, ok := strings.Cut(arg, "=")
		if !ok || !token.IsIdentifier(name) {
			return nil, fmt.Errorf("--set %q: write NAME=VALUE, as in --set seed=2", arg)
		}
		if _, again := values[name]; again {
			return nil, fmt.Errorf("--set gives %s twice: keep one", name)
		}
		values[name] = value
	}
	return values, nil
}

// Check returns an error if a value is for none of the parameters.
func (v Values) Check(params []Param) error {
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range slices.Sorted(maps.Keys(v)) {
		switch {
		case names == nil:
			return fmt.Errorf("--set %s: there are no parameters: write `const %[1]s = …`, with a literal, in a code cell tagged %q", name, Tag)
		case !slices.Contains(names, name):
			return fmt.Errorf("--set %s: there is no such parameter: choose from %s", name, strings.Join(names, ", "))
		}
	}
	return nil
}

// String returns the parameter for a reader, with no folder in a path.
func (p Param) String() string {
	if path, err := strconv.Unquote(p.Literal); err == nil && p.Type == fileType && path != "" {
		return fmt.Sprintf("%s = %q", p.Name, filepath.Base(path))
	}
	return p.Name + " = " + p.Literal
}

// A kind turns text into a literal of one type. The literal is always written
// afresh from the parsed value, so no text of the user's is ever read as code.
type kind struct {
	wants   string
	literal func(string) (string, bool)
}

var kinds = map[string]kind{
	"string": text, fileType: text, "bool": boolean,
	"int": signed(64), "int8": signed(8), "int16": signed(16), "int32": signed(32), "int64": signed(64),
	"uint": unsigned(64), "uint8": unsigned(8), "uint16": unsigned(16), "uint32": unsigned(32), "uint64": unsigned(64),
	"float32": float(32), "float64": float(64),
}

var text = kind{"text", func(s string) (string, bool) { return strconv.Quote(s), true }}

var boolean = kind{"true or false", func(s string) (string, bool) {
	b, err := strconv.ParseBool(s)
	return strconv.FormatBool(b), err == nil
}}

func signed(bits int) kind {
	return kind{fmt.Sprintf("a whole number of at most %d bits", bits), func(s string) (string, bool) {
		n, err := strconv.ParseInt(s, 10, bits)
		return strconv.FormatInt(n, 10), err == nil
	}}
}

func unsigned(bits int) kind {
	return kind{fmt.Sprintf("a whole number from 0 up, of at most %d bits", bits), func(s string) (string, bool) {
		n, err := strconv.ParseUint(s, 10, bits)
		return strconv.FormatUint(n, 10), err == nil
	}}
}

func float(bits int) kind {
	return kind{"a finite number, such as 0.25", func(s string) (string, bool) {
		x, err := strconv.ParseFloat(s, bits)
		literal := strconv.FormatFloat(x, 'g', -1, bits)
		if !strings.ContainsAny(literal, ".e") {
			literal += ".0" // Or an untyped constant would become an integer.
		}
		return literal, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
	}}
}
