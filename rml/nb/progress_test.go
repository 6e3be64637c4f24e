package nb

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml"
)

func TestProgressBar(t *testing.T) {
	var drawn []string
	outputs := map[string]bool{}
	b := progressBar{interval: 200 * time.Millisecond, draw: func(id string, tasks []rml.Progress) {
		drawn, outputs[id] = append(drawn, fmt.Sprint(tasks)), true
	}}
	report := func(ms int64, task string, done int) {
		b.report(rml.Progress{Task: task, Done: done, Total: 9}, time.UnixMilli(ms))
	}
	report(0, "short", 1)
	report(400, "short", 9)
	report(450, "a", 1)
	report(900, "a", 2)
	report(950, "a", 3) // has lasted
	report(1100, "b", 1)
	report(1150, "a", 4) // is due again
	report(1200, "a", 9)
	report(1250, "b", 9)
	b.close()
	report(2000, "late", 1)
	report(3000, "late", 2)

	if diff := cmp.Diff([]string{"[{a 3 9}]", "[{a 4 9} {b 1 9}]", "[]"}, drawn); diff != "" || len(outputs) != 1 {
		t.Errorf("%d outputs, want 1\n%s", len(outputs), diff)
	}
}
