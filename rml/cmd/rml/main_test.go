package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/programtest"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

// The shipped tables, by paths that hold in any folder.
var (
	wine     = must(filepath.Abs("../../../data/wine.csv"))
	diabetes = must(filepath.Abs("../../../data/diabetes.csv"))
)

func TestMain(m *testing.M) {
	programtest.ServeIfAsked()
	cache := must(os.MkdirTemp("", "rml"))
	defer os.RemoveAll(cache) //nolint:errcheck // it is temporary
	if err := os.Setenv("RML_CACHE", cache); err != nil {
		panic(err)
	}
	m.Run()
}

// An outcome is what a user sees of a command.
type outcome struct {
	status         int
	stdout, stderr string
}

func rmlRun(t *testing.T, stdin string, arguments ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), arguments, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed runs a command that must succeed.
func succeed(t *testing.T, arguments ...string) outcome {
	t.Helper()
	o := rmlRun(t, "", arguments...)
	if o.status != 0 {
		t.Fatalf("rml %q: status %d: %s", arguments, o.status, o.stderr)
	}
	return o
}

// refuse runs a command that must fail with these words, and print no result.
func refuse(t *testing.T, words string, arguments ...string) {
	t.Helper()
	if o := rmlRun(t, "", arguments...); o.status == 0 || o.stdout != "" || !strings.Contains(o.stderr, words) {
		t.Errorf("rml %q gave %+v, want a failure that says %q", arguments, o, words)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			t.Errorf("want %q in:\n%s", words, text)
		}
	}
}

// cells returns a column of CSV, below its heading.
func cells(text string, column int) (all []string) {
	for _, record := range must(csv.NewReader(strings.NewReader(text)).ReadAll())[1:] {
		all = append(all, record[column])
	}
	return all
}

func numbers(text string, column int) (all []float64) {
	for _, cell := range cells(text, column) {
		all = append(all, must(strconv.ParseFloat(cell, 64)))
	}
	return all
}

func readFile(path string) string { return string(must(os.ReadFile(path))) }

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

// Each example in the help must at least parse.
func TestHelp(t *testing.T) {
	contains(t, succeed(t).stdout, "sweep", "compare", "merge", "submit")
	contains(t, succeed(t, "--version").stdout, "rml ", "built with go")
	for _, command := range []string{"sweep", "compare", "merge", "submit"} {
		examples := 0
		for line := range strings.Lines(succeed(t, "help", command).stdout) {
			if example, ok := strings.CutPrefix(line, "    rml "); ok {
				examples++
				if _, _, err := (&app{console: newConsole(nil)}).parse(strings.Fields(example)); err != nil {
					t.Errorf("rml %s: %v", example, err)
				}
			}
		}
		if examples == 0 {
			t.Errorf("the help of %s has no example", command)
		}
	}
	refuse(t, "See rml sweep --help", "sweep", wine)
	refuse(t, `did you mean "sweep"`, "swep")
}

func TestOutputsAreCheckedFirstAndNothingIsLost(t *testing.T) {
	t.Chdir(t.TempDir())
	table, notes := writeFile(t, "in.csv", readFile(wine)), writeFile(t, "notes.csv", "mine")
	if err := os.Symlink(table, "link.csv"); err != nil {
		t.Fatal(err)
	}
	for _, command := range [][]string{{"sweep", "--replicates", "1000000000"}, {"compare", "--splits", "60000"}} {
		for flags, words := range map[string]string{
			"--out in.csv --overwrite":             "overwrite the input",
			"--out link.csv --overwrite":           "overwrite the input",
			"--save ./in.csv --overwrite":          "overwrite the input",
			"--shard 0/1 --out in.csv --overwrite": "overwrite the input",
			"--out notes.csv":                      "--overwrite",
			"--save notes.csv":                     "--overwrite",
			"--shard 0/1 --out notes.csv":          "--overwrite",
			"--out absent/x.csv":                   "no folder",
			"--out .":                              "is a folder",
			"--out x.docx":                         "docx",
			"--out x.csv --save ./x.csv":           "name two files",
			"--shard 0/2 --save x":                 "give --save to rml merge",
			"--shard 2/2":                          "count from 0",
		} {
			refuse(t, words, append(append(command[:3:3], table, "--label", "label"), strings.Fields(flags)...)...)
		}
	}
	if readFile(table) != readFile(wine) || readFile(notes) != "mine" || len(must(os.ReadDir("."))) != 3 {
		t.Error("a refused command changed the folder")
	}
	succeed(t, "sweep", table, "--label", "label", "--replicates", "4", "--out", notes, "--overwrite")
	contains(t, readFile(notes), "complexity,error")
}

func TestAnOutputIsReplacedUntilItIsEdited(t *testing.T) {
	t.Chdir(t.TempDir())
	sweep := []string{"sweep", wine, "--label", "label", "--replicates", "4", "--out"}
	for _, out := range []string{"a.csv", "a.xlsx", "a.parquet", writeFile(t, "empty.csv", ""), os.DevNull} {
		succeed(t, append(sweep, out)...)
		succeed(t, append(sweep, out, "--seed", "1")...)
	}
	refuse(t, "--overwrite", append(sweep, writeFile(t, "copy.csv", readFile("a.csv")))...)
	refuse(t, "--overwrite", append(sweep, writeFile(t, "a.csv", readFile("a.csv")+"checked\n"))...)
}

func TestInterruptionWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	var out bytes.Buffer
	status := run(ctx, []string{"sweep", wine, "--label", "label", "--replicates", "1000000000", "--out", "x.csv", "-q"}, nil, &out, &out)
	if status != interrupted || out.String() != "rml: interrupted\n" || len(must(os.ReadDir("."))) > 0 {
		t.Errorf("status %d, output %q, files %v", status, &out, must(os.ReadDir(".")))
	}
}

func TestProgress(t *testing.T) {
	show := func(columns int) string {
		var out bytes.Buffer
		clock := time.Unix(1, 0)
		c := &console{stderr: &out, columns: columns, now: func() time.Time { return clock }}
		for done := range 5 {
			c.progress(rml.Progress{Task: "work", Done: done, Total: 8})
			clock = clock.Add(10 * time.Second)
		}
		c.say("done\x1b")
		return out.String()
	}
	if got, want := show(0), " 38% work, about 50s left\ndone\\x1b\n"; got != want {
		t.Errorf("in a log: %q, want %q", got, want)
	}
	contains(t, show(80), clearLine+"[##########..........]  50% work, about 40s left"+clearLine+"done")
	contains(t, show(11), clearLine+"[#########"+clearLine)
}

func TestATerminalObeysNoCell(t *testing.T) {
	var shown bytes.Buffer
	s := &screen{w: &shown}
	for _, b := range []byte("\ufeffé,\x1b[2J\u009b\r\nb\n") { // a write may end within a character
		must(s.Write([]byte{b}))
	}
	if got, want := shown.String(), `é,\x1b[2J\u009b\r`+"\nb\n"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestAFullDiskLosesNoResult(t *testing.T) {
	if !isStream("/dev/full") {
		t.Skip("there is no /dev/full")
	}
	for _, command := range [][]string{{"sweep", "--replicates", "4"}, {"compare", "--methods", "tree", "--splits", "2"}} {
		o := rmlRun(t, "", append(command, wine, "--label", "label", "--out", "/dev/full")...)
		if contains(t, o.stderr, "make room", "depth"); o.status != failed {
			t.Errorf("%s: status %d", command[0], o.status)
		}
	}
}

func TestFlagsOverrideGuesses(t *testing.T) {
	text := bytes.NewBufferString("day;a, b;size;grade\n")
	for i := range 40 {
		fmt.Fprintf(text, "0%d/0%d/2024;%d;%d,%03d;%d\n", 1+i%9, 1+i%7, i%5, 1+i%3, 101+i*7, i%3)
	}
	sweep := func(flags ...string) outcome {
		return rmlRun(t, text.String(), append([]string{"sweep", "-", "--label", "grade", "--replicates", "4"}, flags...)...)
	}
	contains(t, sweep("--decimal", ",").stderr, "--dates day-first")
	settled := []string{"--decimal", ",", "--dates", "day-first", "--delimiter", ";", "--encoding", "utf-8", "--header", "1", "--all-rows"}
	contains(t, sweep(settled...).stderr, `40 rows, 3 features, label "grade" (3 classes)`)
	contains(t, sweep(append(settled, "--ignore", "a, b", "--task", "regression")...).stderr, `2 features, label "grade" (a number)`)
	contains(t, sweep("--delimiter", "::").stderr, "give one character")
}

func TestAFlagOfOneValueIsGivenOnce(t *testing.T) {
	refuse(t, "--label is given more than once", "audit", wine, "--label", "a", "--label", "label")
	refuse(t, "--seed is given more than once", "sweep", wine, "--label", "label", "--seed=1", "--seed", "2")
}
