package table_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func decode(text string, o table.Options) (*table.Table, error) {
	return table.Decode(context.Background(), strings.NewReader(text), o)
}

func parse(text string) *table.Table { return must(decode(text, table.Options{})) }

func encode(t *table.Table, format string) string {
	var b strings.Builder
	if err := t.Encode(context.Background(), &b, format); err != nil {
		panic(err)
	}
	return b.String()
}

// content spells out a data set.
func content(d *rml.Dataset) string {
	var s strings.Builder
	fmt.Fprint(&s, d.Schema().Features, d.Schema().Classes, d.Labels())
	for i := range d.Len() {
		fmt.Fprint(&s, d.Row(i))
	}
	return s.String()
}

// lines returns a header and n rows.
func lines(header string, n int, row func(i int) string) string {
	all := []string{header}
	for i := range n {
		all = append(all, row(i))
	}
	return strings.Join(all, "\n") + "\n"
}

// wantNotices checks that there is one notice for each text, which holds it.
func wantNotices(t *testing.T, notices []table.Notice, texts ...string) {
	t.Helper()
	if len(notices) != len(texts) {
		t.Fatalf("notices %q, want %q", notices, texts)
	}
	for i, n := range notices {
		if !strings.Contains(n.String(), texts[i]) {
			t.Errorf("notice %q lacks %q", n, texts[i])
		}
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	if _, ok := errors.AsType[*table.Error](err); !ok {
		t.Fatalf("got %v, want a *table.Error with %q", err, texts)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("%q lacks %q", err, text)
		}
	}
}
