package jupyter

import (
	"regexp"
	"strings"
)

// A tail keeps the end of the kernel's log, to explain a crash.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 16 << 10
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-keep):]
	return len(p), nil
}

// routine matches log lines that say nothing about a crash: GoNB's test of
// its own logger, and its complaint that a headless kernel has no gopls.
var routine = regexp.MustCompile(`(?m)^(E\d{4} .*(Error message|gopls).*|)\n`)

// String returns the first lines that are out of the ordinary.
func (t *tail) String() string {
	lines := strings.Split(routine.ReplaceAllString(string(t.data), ""), "\n")
	return strings.Join(lines[:min(len(lines), 20)], "\n")
}
