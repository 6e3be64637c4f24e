package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
)

// A console writes all that is not a result to standard error.
type console struct {
	stderr io.Writer
	quiet  bool
	// subject opens each note and warning, while one of several files is being read.
	subject string
	now     func() time.Time
	// columns is the width of the terminal, or 0 if standard error is not one.
	columns int

	mu           sync.Mutex
	task         string
	began, shown time.Time // when the task was first reported, and last shown
	drawn        bool      // a bar is on the screen
}

func newConsole(stderr io.Writer) *console {
	return &console{stderr: stderr, now: time.Now, columns: terminalWidth(stderr)}
}

// terminalWidth returns 0 unless w is a terminal that can redraw a line.
func terminalWidth(w io.Writer) int {
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		return 0
	}
	if width, _, err := term.GetSize(int(w.(*os.File).Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// say prints a line, unless the user asked for quiet.
func (c *console) say(format string, values ...any) {
	if !c.quiet {
		c.println(strings.Replace(fmt.Sprintf(format, values...), "note: ", "note: "+c.subject, 1))
	}
}

// warn prints a line that the user should see even so.
func (c *console) warn(format string, values ...any) {
	c.println("warning: " + c.subject + fmt.Sprintf(format, values...))
}

// notify passes on what was noticed in a table, with the flags that would change it.
func (c *console) notify(notices []table.Notice) {
	for _, n := range notices {
		if n.Warning {
			c.warn("%s", n.Worded(asFlag))
		} else {
			c.say("note: %s", n.Worded(asFlag))
		}
	}
}

func (c *console) fail(err error) {
	message := err.Error()
	if fault, ok := errors.AsType[*table.Error](err); ok {
		message = strings.Replace(message, fault.Error(), fault.Worded(asFlag), 1)
	}
	for pkg := range strings.FieldsSeq("rml biasvar compare catalogue shard table audit external models blend") {
		message = strings.TrimPrefix(message, pkg+": ")
	}
	c.println("rml: " + strings.NewReplacer(": rml: ", ": ", ": external: ", ": ", ": table: ", ": ").Replace(message))
}

func asFlag(f table.Fix) string {
	if f.Value == "" {
		return "--" + f.Option
	}
	return "--" + f.Option + " " + shellQuote(f.Value)
}

// shellQuote returns s as one word, safe to paste into a shell.
func shellQuote(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.,/:", r)
	}
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func (c *console) println(text string) {
	c.erase()
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintln(c.stderr, printable(text))
}

// printable escapes whatever a terminal might obey, but for line breaks.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\n' || unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// guarded returns w or, if that is a terminal, a screen on it.
func guarded(w io.Writer) io.Writer {
	if isTerminal(w) {
		return &screen{w: w}
	}
	return w
}

// A screen passes on whole lines, made printable.
type screen struct {
	w    io.Writer
	rest []byte
}

func (s *screen) Write(p []byte) (int, error) {
	s.rest = append(s.rest, p...)
	end := bytes.LastIndexByte(s.rest, '\n') + 1
	_, err := io.WriteString(s.w, printable(strings.TrimPrefix(string(s.rest[:end]), "\ufeff")))
	s.rest = s.rest[end:]
	return len(p), err
}

// progress keeps a bar up to date on a terminal. Elsewhere, as in a job's log, it prints
// a line now and then. Work that ends quickly shows nothing.
func (c *console) progress(p rml.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now()
	pause := 30 * time.Second
	if p.Task != c.task {
		c.task, c.began = p.Task, now
	}
	if c.shown.IsZero() {
		c.shown = now
	}
	if c.columns > 0 {
		pause = 100 * time.Millisecond
	}
	if c.quiet || now.Sub(c.shown) < pause || p.Total <= 0 {
		return
	}
	c.shown = now
	share := min(1, float64(p.Done)/float64(p.Total))
	elapsed := now.Sub(c.began)
	line := fmt.Sprintf("%3.0f%% %s", 100*share, printable(p.Task))
	left := time.Duration(float64(elapsed) * (1/share - 1))
	if p.Done > 0 && elapsed > time.Second && left >= time.Second {
		line += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	if c.columns == 0 {
		fmt.Fprintln(c.stderr, line)
		return
	}
	const width = 20
	filled := int(width * share)
	line = "[" + strings.Repeat("#", filled) + strings.Repeat(".", width-filled) + "] " + line
	fmt.Fprint(c.stderr, clearLine, runewidth.Truncate(line, c.columns-1, ""))
	c.drawn = true
}

const clearLine = "\r\x1b[K"

// erase takes the bar off the screen. Call it before writing to standard output.
func (c *console) erase() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.drawn {
		fmt.Fprint(c.stderr, clearLine)
		c.drawn = false
	}
}

// columns lays out rows of cells for a person to read, with numbers to the right.
func columns(rows [][]string) string {
	widths := map[int]int{}
	numeric := map[int]bool{}
	for i, row := range rows {
		for j, cell := range row {
			row[j] = strings.ReplaceAll(printable(cell), "\n", `\n`)
			widths[j] = max(widths[j], runewidth.StringWidth(row[j]))
			if _, err := strconv.ParseFloat(cell, 64); i == 1 {
				numeric[j] = err == nil
			}
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		for j, cell := range row {
			if numeric[j] {
				lines[i] += "  " + runewidth.FillLeft(cell, widths[j])
			} else {
				lines[i] += "  " + runewidth.FillRight(cell, widths[j])
			}
		}
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n")
}

// decimals returns how many places show four digits of the largest of some numbers.
func decimals(values ...float64) int {
	largest := 0.0
	for _, v := range values {
		if math.Abs(v) > largest {
			largest = math.Abs(v)
		}
	}
	if largest == 0 {
		return 0
	}
	return max(0, 3-int(math.Floor(math.Log10(largest))))
}
