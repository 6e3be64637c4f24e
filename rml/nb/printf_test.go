package nb

import (
	"fmt"
	"testing"
)

func TestProse(t *testing.T) {
	for _, c := range []struct {
		format string
		args   []any
		want   string
	}{
		{"", nil, ""},
		{"*a*", nil, "*a*"},
		{"%T and %T", []any{1, 1.5}, "int and float64"},
		{"%T", []any{nil}, "&lt;nil&gt;"},
		{"%T", []any{[]*int{}}, `&#91;&#93;\*int`},
		{"`%T` is %[1]v", []any{[]*int{}}, "`[]*int` is &#91;&#93;"},
		{"%[2]s %[1]c", []any{'*', "_"}, `\_ \*`},
		{"$%*.*f$ is 5%%", []any{3, 1, 0.25}, "$0.2$ is 5%"},
		{"%d%", []any{5}, "5%!(NOVERB)"},
		{"%s and %s", []any{"a"}, "a and %!s(MISSING)"},
		{"a", []any{"<b>"}, "a%!(EXTRA string=&lt;b&gt;)"},
	} {
		if got := prose(c.format, c.args); got != c.want {
			t.Errorf("%q: got %q, want %q", c.format, got, c.want)
		}
	}
	if p := new(1); prose("%p", []any{p}) != fmt.Sprintf("%p", p) {
		t.Errorf("%%p gives %s", prose("%p", []any{p}))
	}
}
