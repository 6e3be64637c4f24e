package viz

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// A chain is a graph whose arcs each go this many nodes ahead.
type chain struct {
	nodes, stride int
	err           error
}

func (c chain) Walk(node func(string, bool), arc func(int, int, string)) error {
	for n := range c.nodes {
		if node(fmt.Sprintf("<x%d>", n), n%2 == 0); n > 0 {
			arc(n-1, n-1+c.stride, "yes")
		}
	}
	return c.err
}

func TestDiagram(t *testing.T) {
	fig := Diagram(chain{nodes: 3, stride: 1})
	svg := string(fixture.Must(fig.SVG()))
	for text, want := range map[string]int{">&lt;x0&gt;<": 1, ">&lt;x2&gt;<": 1, ">yes<": 2, "No data": 0} {
		if got := strings.Count(svg, text); got != want {
			t.Errorf("%q is drawn %d times, want %d", text, got, want)
		}
	}
	if alt := fig.AltText(); !strings.Contains(alt, "3 nodes and 2 arcs") || !strings.Contains(alt, "<x0>; <x2>") {
		t.Errorf("the alternative text is %q", alt)
	}
	fixture.Refusals{
		"nil graph":         fixture.Err(Diagram(nil).SVG()),
		"has 0 nodes":       fixture.Err(Diagram(chain{}).SVG()),
		"has 101 nodes":     fixture.Err(Diagram(chain{nodes: 101, stride: 1}).SVG()),
		"node 0 to node 0":  fixture.Err(Diagram(chain{nodes: 2}).SVG()),
		"node 0 to node 2":  fixture.Err(Diagram(chain{nodes: 2, stride: 2}).SVG()),
		"Diagram: not mine": fixture.Err(Diagram(chain{err: errors.New("not mine")}).SVG()),
	}.Check(t)
}
