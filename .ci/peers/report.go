package main

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A line is a row's outcome on one table.
type line struct {
	row
	table      string
	ours, peer result
	scaled     bool // whether the peer's time is scaled up from fewer rounds
	evidence   string
	good       bool // whether our answer is as good
}

func (l line) answers() string {
	if !l.good {
		return "**WORSE**: " + l.evidence
	}
	return l.evidence
}

// A report prints lines as a Markdown table.
type report struct {
	w                     io.Writer
	cpu                   bool
	scaled                bool
	judged, missed, worse int
}

func (r *report) begin(setting string) {
	clock := "Wall"
	if r.cpu {
		clock = "CPU"
	}
	fmt.Fprintf(r.w, "%s\n\n%s time. Pairs are ours and then the peer's, and ratios are the peer's over ours.\n\n", setting, clock)
	fmt.Fprintln(r.w, "| Work | Peer | Table | Seconds | Faster | Peak MiB | Leaner | Target | Met | Answers |")
	fmt.Fprintln(r.w, "|---|---|---|--:|--:|--:|--:|---|---|---|")
}

func (r *report) add(l line) {
	ours, peer := l.ours.Wall, l.peer.Wall
	if r.cpu {
		ours, peer = l.ours.CPU, l.peer.CPU
	}
	seconds, memory := figure(ours)+", "+figure(peer), ""
	if l.scaled {
		seconds, r.scaled = seconds+"†", true
	}
	if l.ours.Peak > 0 {
		memory = fmt.Sprintf("%.0f, %.0f", l.ours.Peak, l.peer.Peak)
	}
	faster, leaner := peer/ours, l.peer.Peak/l.ours.Peak // NaN if unknown

	var targets []string
	met, known := true, true
	if l.faster > 0 {
		targets = append(targets, fmt.Sprintf("%g× faster", l.faster))
		met, known = faster >= l.faster, !math.IsNaN(faster) && (!r.cpu || l.threads < 2)
	}
	if l.leaner > 0 {
		targets = append(targets, fmt.Sprintf("%g× leaner", l.leaner))
		met, known = met && leaner >= l.leaner, known && !math.IsNaN(leaner)
	}
	verdict := ""
	if known && len(targets) > 0 {
		r.judged++
		verdict = "yes"
		if !met {
			verdict = "**no**"
			r.missed++
		}
	}
	if !l.good {
		r.worse++
	}
	cells := []string{l.title, l.rival, l.table, seconds, ratio(faster), memory, ratio(leaner), strings.Join(targets, ", "), verdict, l.answers()}
	fmt.Fprintln(r.w, "|", strings.Join(cells, " | "), "|")
}

// end sums up. A missed target is no failure, since time depends on the machine.
func (r *report) end() error {
	fmt.Fprintf(r.w, "\nTargets met: %d of %d.\n", r.judged-r.missed, r.judged)
	if r.scaled {
		fmt.Fprintln(r.w, "† Timed on some of its rounds or folds, and scaled up. `--full` runs them all.")
	}
	return failure(r.worse)
}

func failure(worse int) error {
	if worse > 0 {
		return fmt.Errorf("%d of our answers failed the check against the peer's", worse)
	}
	return nil
}

// figure gives three digits, with no exponent.
func figure(v float64) string {
	if v <= 0 {
		return "0"
	}
	return strconv.FormatFloat(v, 'f', max(0, 2-int(math.Floor(math.Log10(v)))), 64)
}

func ratio(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return figure(v) + "×"
}

func thousands(n int) string { return message.NewPrinter(language.BritishEnglish).Sprint(n) }
