package pretty

import (
	"fmt"
	"image"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/rml/internal/tabular"
)

// These keep a value to a few screens.
const (
	width       = 80   // letters to a line
	mostItems   = 100  // of a list or a map
	mostNested  = 10   // of one that is deep inside the value
	mostValues  = 2000 // in all
	mostLetters = 1000 // of a text inside the value
)

// String writes v much as Go does, on several lines if it is long.
func (v Value) String() string {
	if v.IsNil() && v.v.IsValid() {
		return fmt.Sprintf("(%s)(nil)", typeName(v.v.Type()))
	}
	w := writer{width: width, left: mostValues}
	return w.write(v)
}

// A writer writes one value.
type writer struct {
	width int
	left  int     // how many more values it may write
	open  []place // the values that it is inside
}

// A place identifies a value that may hold itself.
type place struct {
	address uintptr
	length  int
	of      reflect.Type
}

func (w *writer) write(v Value) string {
	w.left--
	if v.IsNil() {
		return "nil"
	}
	if text, ok := v.summary(); ok {
		return text
	}
	switch v.v.Kind() {
	case reflect.String:
		return quote(v.v.String())
	case reflect.Slice, reflect.Map:
		return w.inside(v, place{v.v.Pointer(), v.v.Len(), v.v.Type()})
	case reflect.Array, reflect.Struct:
		return w.inside(v, place{v.v.Addr().Pointer(), 0, v.v.Type()})
	case reflect.Func, reflect.Chan, reflect.Pointer, reflect.Interface:
		return typeName(v.v.Type())
	}
	return fmt.Sprint(v.v)
}

// summary returns a few words for a value whose insides would tell a reader little.
func (v Value) summary() (string, bool) {
	switch p := v.Pointer().(type) {
	case Matrix:
		rows, columns := p.Dims()
		return fmt.Sprintf("%d×%d matrix", rows, columns), true
	case *dataframe.DataFrame:
		return fmt.Sprintf("%d×%d dataframe", p.Nrow(), p.Ncol()), true
	case *[]byte:
		return "[]byte(" + quote(string(*p)) + ")", isText(*p)
	}
	if text, ok := v.ownWords(); ok {
		return tabular.Shorten(strings.TrimSpace(text), mostLetters), true
	}
	switch p := v.Pointer().(type) {
	case image.Image:
		return fmt.Sprintf("%d×%d image", p.Bounds().Dx(), p.Bounds().Dy()), true
	case interface{ PNG() ([]byte, error) }:
		return "figure", true
	}
	return "", false
}

// inside writes a list, a map or a struct.
func (w *writer) inside(v Value, at place) string {
	switch {
	case slices.Contains(w.open, at):
		return "(cycle)"
	case len(w.open) == deepest:
		return "…"
	}
	w.open = append(w.open, at)
	defer func() { w.open = w.open[:len(w.open)-1] }()

	switch v.v.Kind() {
	case reflect.Struct:
		name := typeName(v.v.Type())
		if v.v.Type().Name() == "" {
			name = ""
		}
		return w.join(name+"{", "}", v.v.NumField(), mostItems, func(i int) string {
			return v.v.Type().Field(i).Name + ": " + w.write(v.field(i))
		})
	case reflect.Map:
		entries := v.entries()
		return w.join("{", "}", len(entries), w.mostItems(), func(i int) string {
			return w.write(follow(entries[i].key)) + ": " + w.write(follow(entries[i].value))
		})
	}
	return w.join("[", "]", v.v.Len(), w.mostItems(), func(i int) string { return w.write(v.index(i)) })
}

func (w *writer) mostItems() int {
	if len(w.open) > 2 || len(w.open) == 2 && w.open[0].length > mostNested {
		return mostNested
	}
	return mostItems
}

// join writes at most limit of n items between brackets.
func (w *writer) join(opening, closing string, n, limit int, item func(i int) string) string {
	var items []string
	for _, i := range tabular.Ends(n, limit) {
		if w.left <= 0 {
			items = append(items, "…")
			break
		}
		if i == tabular.Gap {
			items = append(items, fmt.Sprintf("… %d more …", n-limit))
		} else {
			items = append(items, item(i))
		}
	}
	line := opening + strings.Join(items, ", ") + closing
	if utf8.RuneCountInString(line)+len(indent)*(len(w.open)-1) <= w.width && !strings.Contains(line, "\n") {
		return line
	}
	return opening + w.wrap(items, opening == "[") + "\n" + closing
}

const indent = "  "

// wrap puts each item on a line of its own or, to fill, as many as fit.
func (w *writer) wrap(items []string, fill bool) string {
	var b strings.Builder
	room := 0
	for _, item := range items {
		size := utf8.RuneCountInString(item) + len(" ,")
		if fill && size <= room {
			b.WriteString(" ")
		} else {
			b.WriteString("\n" + indent)
			room = w.width - len(indent)*len(w.open)
		}
		b.WriteString(strings.ReplaceAll(item, "\n", "\n"+indent) + ",")
		room -= size
	}
	return b.String()
}

// typeName leaves out the package of a notebook's own types.
func typeName(t reflect.Type) string {
	if t.PkgPath() == "main" {
		return t.Name()
	}
	return t.String()
}

func quote(s string) string { return strconv.Quote(tabular.Shorten(s, mostLetters)) }

// isText reports whether bytes are more likely words than small numbers.
func isText(b []byte) bool {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) && !strings.ContainsRune("\t\r\n", r) }
	return len(b) > 0 && utf8.Valid(b) && !strings.ContainsFunc(string(b), unprintable)
}
