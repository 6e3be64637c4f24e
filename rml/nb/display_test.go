package nb_test

import (
	"bytes"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

type bundle = map[protocol.MIMEType]any

func TestDisplay(t *testing.T) {
	t.Parallel()
	k := newKernel(t, t.TempDir(), libraryRoot(t)).compile(read(t, "testdata/display/main.go"))
	displays := func(name string, env ...string) (all []protocol.DisplayData) {
		c := k.cell(name)
		c.Env = append(c.Env, env...)
		arriving := k.connect(c)
		_ = c.Run() // some cells are meant to fail
		for d := range arriving {
			all = append(all, d)
		}
		return all
	}

	t.Run("kernel", func(t *testing.T) {
		got := displays("show")
		picture, _ := got[0].Data["image/png"].([]byte)
		_, err := png.Decode(bytes.NewReader(picture))
		check(t, err)
		want := []protocol.DisplayData{
			{Data: bundle{"text/plain": "A blank figure", "image/png": picture}, Metadata: map[string]any{"image/png": map[string]int{"width": 600}}},
			{Data: bundle{"text/plain": "k\n1", "text/markdown": "|   k |\n| --: |\n|   1 |\n"}},
			{Data: bundle{"text/plain": "1s"}},
			{Data: bundle{"text/plain": "*text*"}},
			{Data: bundle{"text/plain": "**a_b** is $-0.13$ in row 7", "text/markdown": `**a\_b** is $-0.13$ in row 7`}},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})

	t.Run("its own Markdown", func(t *testing.T) {
		want := []protocol.DisplayData{{Data: bundle{"text/plain": "best", "text/markdown": "**best**"}}}
		if diff := cmp.Diff(want, displays("laid out")); diff != "" {
			t.Error(diff)
		}
	})

	t.Run("vectors", func(t *testing.T) {
		var sizes []int
		for _, d := range displays("vectors") {
			file, _ := d.Data["application/pdf"].([]byte)
			sizes = append(sizes, len(file))
		}
		if diff := cmp.Diff([]int{256 << 10, 0, 0, 4}, sizes); diff != "" {
			t.Error(diff)
		}
	})

	t.Run("no kernel", func(t *testing.T) {
		if got, want := k.output("show"), "A blank figure\nk\n1\n1s\n*text*\n**a_b** is $-0.13$ in row 7"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})

	t.Run("progress ends empty", func(t *testing.T) {
		for _, name := range []string{"progress", "failed work"} {
			got := displays(name)
			if len(got) < 2 || got[0].DisplayID == "" || got[1].DisplayID != got[0].DisplayID || got[1].Data["text/html"] != "" ||
				!strings.Contains(got[0].Data["text/html"].(string), "&lt;b&gt;sweep: 1 of 3") {
				t.Errorf("%s: got %v", name, got)
			}
		}
	})

	t.Run("headless", func(t *testing.T) {
		if got := displays("progress", "RML_HEADLESS=1"); len(got) != 1 || got[0].Data["text/plain"] != "after" {
			t.Errorf("got %v, want no progress", got)
		}
	})

	t.Run("nil", func(t *testing.T) {
		if got := k.output("nil"); got != "(*nb.Table)(nil)" {
			t.Errorf("got %q", got)
		}
	})

	t.Run("image", func(t *testing.T) {
		picture, _ := displays("image")[0].Data["image/png"].([]byte)
		if size, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil || size.Width != 3 || size.Height != 2 {
			t.Errorf("got %+v, %v", size, err)
		}
	})

	t.Run("a failure names each line once", func(t *testing.T) {
		main := filepath.Join(k.dir, "main.go")
		place := func(code string) string {
			before, _, _ := strings.Cut(read(t, main), code)
			return fmt.Sprintf("%s:%d\n", main, 1+strings.Count(before, "\n"))
		}
		const from = "  called from "
		for name, want := range map[string]string{
			"must": place("nb.Must(0"),
			"deep": place("// at the bottom") + from + place("descend(depth - 1)") + from + place("descend(3)"),
			"kept": place("// inside") + from + place("nb.Keep("),
		} {
			c := k.cell(name)
			_ = c.Run() // It is meant to fail.
			if diff := cmp.Diff("Error: no rows\n  at "+want, c.stderr.String()); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
	})

	for name, message := range map[string]string{
		"must":       "Error: no rows",
		"bad figure": "invalid image size",
		"bad frame":  `can't select columns: column name "absent" not found`,
		"short row":  "row 1 has 1 values for the 2 columns",
		"bad format": "no field may be negative",
		"bad series": "unknown column name",
	} {
		k.wantFailure(name, message)
	}
}
