package notebook

import (
	"fmt"
	"strings"
	"testing"
)

func TestRecorder(t *testing.T) {
	type message struct {
		cell          int
		kind, content string
	}
	printed := func(name, text string) message {
		return message{0, Stream, fmt.Sprintf(`{"name": %q, "text": %q}`, name, text)}
	}
	shown := func(cell int, kind, id, text string) message {
		return message{cell, kind, fmt.Sprintf(`{"data": {"text/plain": %q}, "transient": {"display_id": %q}}`, text, id)}
	}
	const update = "update_display_data"
	clearNow, clearLater := message{0, "clear_output", `{}`}, message{0, "clear_output", `{"wait": true}`}

	for want, messages := range map[string][]message{
		"[[ac b] []]":  {printed("stderr", "b"), printed("stdout", "a"), printed("stdout", "c")},
		"[[a b c] []]": {printed("stdout", "a"), shown(0, Display, "", "b"), printed("stdout", "c")},
		"[[ab] []]":    {printed("stdout", "a"), shown(0, Display, "p", "50%"), printed("stdout", "b"), shown(0, update, "p", " ")},
		"[[new] []]":   {shown(0, Display, "d", "old"), shown(1, update, "d", "new"), shown(1, update, "unknown", "x")},
		"[[2] [2]]":    {shown(0, Display, "d", "1"), shown(1, Display, "d", "2")},
		"[[] [other]]": {printed("stdout", "a"), shown(1, Display, "", "other"), clearNow},
		"[[bc] []]":    {printed("stdout", "a"), clearLater, printed("stdout", "b"), printed("stdout", "c"), clearLater},
	} {
		nb := &Notebook{Cells: []*Cell{{Outputs: []*Output{{Type: Stream, Text: "stale"}}}, {}}}
		r := nb.Record()
		for _, m := range messages {
			if err := r.Add(nb.Cells[m.cell], m.kind, []byte(m.content)); err != nil {
				t.Fatal(err)
			}
		}
		r.Finish()
		var got [2][]string
		for i, c := range nb.Cells {
			for _, out := range c.Outputs {
				got[i] = append(got[i], out.Text+out.Data.Text("text/plain"))
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestEndlessOutputIsStopped(t *testing.T) {
	cell := &Cell{}
	r := (&Notebook{Cells: []*Cell{cell}}).Record()
	r.size[cell] = maxOutput - 2500
	content := fmt.Appendf(nil, `{"name": "stdout", "text": %q}`, strings.Repeat("x", 1000))
	for _, want := range []string{"", "", "more than 64 MB of output"} {
		wantError(t, "1000 bytes", r.Add(cell, Stream, content), want)
	}
}
