package table

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// A Notice tells of a guess, or of something that was left out or changed.
type Notice struct {
	Line    int    // of the file, from 1; 0 if it is about no one line
	Column  string // "" if it is about no one column
	Text    string // with whatever comes from the file in quotes
	Warning bool   // whether results may be wrong unless someone looks
	Fixes   []Fix  // the other choices
}

// A Fix is a setting that overrides a guess.
type Fix struct {
	// Option is a field of [Options], [Roles] or [WriteOptions], spelled as a flag
	// would be: "decimal", "no-header".
	Option string
	// Value is as it would be typed: "," or "day-first". It is empty for a switch,
	// and a word in capitals if it is for the user to choose.
	Value string
	// Effect completes a sentence that starts with the setting: "keeps it".
	Effect string
}

// String returns the setting as Go code.
func (f Fix) String() string {
	field := camel(f.Option)
	switch f.Option {
	case "ignore", "keep", "categorical", "numeric", "text":
		return fmt.Sprintf("table.Roles{%s: []string{%q}}", field, f.Value)
	case "group", "weight":
		return fmt.Sprintf("table.Roles{%s: %q}", field, f.Value)
	case "task":
		return fmt.Sprintf("table.Roles{Task: rml.%s}", camel(f.Value))
	case "overwrite":
		return "table.WriteOptions{Overwrite: true}"
	}
	value := f.Value
	switch {
	case value == "":
		value = "true"
	case f.Option == "dates":
		value = "table." + camel(value)
	case f.Option == "decimal":
		value = "'" + value + "'"
	case f.Option == "sheet", f.Option == "encoding":
		value = fmt.Sprintf("%q", value)
	}
	return fmt.Sprintf("table.Options{%s: %s}", field, value)
}

// camel turns "no-header" into "NoHeader".
func camel(flag string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(flag, func(r rune) bool { return r == '-' }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}

// String returns the notice as a line of text, with its fixes as Go code.
func (n Notice) String() string { return n.Worded(Fix.String) }

// Worded is like String, but has spell write the settings, as flags for instance.
func (n Notice) Worded(spell func(Fix) string) string {
	var place []string
	if n.Line > 0 {
		place = append(place, fmt.Sprint("line ", n.Line))
	}
	if n.Column != "" {
		place = append(place, "column "+quote(n.Column))
	}
	text := n.Text
	if place != nil {
		text = strings.Join(place, ", ") + ": " + text
	}
	for _, f := range n.Fixes {
		text += "; " + spell(f) + " " + f.Effect
	}
	return text
}

// An Error is a notice that stops the work.
type Error struct{ Notice }

// Error returns the notice as a line of text.
func (e *Error) Error() string { return "table: " + cmp.Or(e, new(Error)).String() }

// Is makes the refusal to replace a file match [fs.ErrExist].
func (e *Error) Is(target error) bool {
	replaces := func(f Fix) bool { return f.Option == "overwrite" }
	return e != nil && target == fs.ErrExist && slices.ContainsFunc(e.Fixes, replaces)
}

// note adds a notice about the file while it is being read.
func (t *Table) note(line int, fixes []Fix, format string, args ...any) {
	t.notices = append(t.notices, Notice{Line: line, Text: fmt.Sprintf(format, args...), Fixes: fixes})
}

// warn is like note, for a guess that may well be wrong.
func (t *Table) warn(line int, fixes []Fix, format string, args ...any) {
	t.notices = append(t.notices, Notice{Line: line, Text: fmt.Sprintf(format, args...), Fixes: fixes, Warning: true})
}

// prefixed names this package in an error from elsewhere.
func prefixed(err error) error {
	if _, own := errors.AsType[*Error](err); own || err == nil {
		return err
	}
	return fmt.Errorf("table: %w", err)
}

// refuse returns an error about no one line or column.
func refuse(format string, args ...any) error {
	return &Error{Notice{Text: fmt.Sprintf(format, args...)}}
}

// refuseColumn returns an error about a column.
func refuseColumn(name, text string, fixes ...Fix) error {
	return &Error{Notice{Column: name, Text: text, Fixes: fixes}}
}

// quote makes text from a file short, and safe to print.
func quote(s string) string {
	if cut := fmt.Sprintf("%.60s", s); cut != s {
		s = cut + "…"
	}
	return fmt.Sprintf("%q", s)
}

// list quotes the first and last few of some texts.
func list(texts []string, most int) string {
	if len(texts) > most {
		return list(texts[:most/2], most) + ", …, " + list(texts[len(texts)-most/2:], most)
	}
	quoted := make([]string, len(texts))
	for i, s := range texts {
		quoted[i] = quote(s)
	}
	return strings.Join(quoted, ", ")
}

// count returns "1 row" or "2 rows".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// more returns " (and 2 more)" for three things, and nothing for one.
func more(n int) string {
	if n <= 1 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n-1)
}
