package shard_test

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/internal/program"
	"github.com/rml-notebooks/robustml/rml/shard"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

func sum(index, count int, seed string) *part.Part {
	return part.New("sum", shard.Shard{Index: index, Count: count}.String(), []part.Fact{{Name: "seed", Value: seed}}, []byte("a body\nof two lines"))
}

func save(t *testing.T, name string, p *part.Part) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := shard.Part(must(p.MarshalBinary())).Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSpansCoverTheWorkEvenly(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		n, count := rapid.IntRange(0, 1<<50).Draw(t, "blocks"), rapid.IntRange(1, 300).Draw(t, "shards")
		next := 0
		for i := range count {
			from, to := shard.Shard{Index: i, Count: count}.Span(n)
			if size := to - from; from != next || size < n/count || size > n/count+1 {
				t.Fatalf("shard %d has %d to %d, after %d", i, from, to, next)
			}
			next = to
		}
		if next != n {
			t.Fatalf("the shards end at %d", next)
		}
	})
}

func TestOpenNamesEveryFault(t *testing.T) {
	cut := save(t, "cut", sum(2, 9, "1"))
	if err := os.Truncate(cut, must(os.Stat(cut)).Size()-1); err != nil {
		t.Fatal(err)
	}
	other := sum(3, 9, "1")
	other.Kind, other.Facts = "product", nil
	_, err := shard.Open(
		save(t, "odd", sum(1, 9, "2")), save(t, "first", sum(0, 9, "1")), save(t, "again", sum(0, 9, "1")), cut,
		save(t, "last", sum(8, 9, "1")), save(t, "fewer", sum(0, 4, "1")), save(t, "other", other), "doc.go", "absent")
	fixture.Refusals{
		`odd" (shard 1/9) does not match`: err, "its seed: 2, not 1": err,
		"shard 0/9 is repeated": err, `again"; give it once`: err,
		`cut": the stored shard.Part is damaged or cut off`: err,
		"its number of shards: 4, not 9":                    err, "another kind of run": err,
		`"doc.go" is not a shard`: err, "absent: no such file": err,
		"shards 1-7 of 9 are missing": err,
		"shard 1/2 is missing":        fixture.Err(shard.Open(save(t, "a", sum(0, 2, "1")))),
		"there are no shards":         fixture.Err(shard.Open(t.TempDir())),
	}.Check(t)
}

func TestEveryCutIsNoticed(t *testing.T) {
	path := save(t, "a", sum(0, 1, "1"))
	for size := must(os.Stat(path)).Size() - 1; size >= 0; size-- {
		if err := os.Truncate(path, size); err != nil {
			t.Fatal(err)
		}
		fixture.Refusals{"cut off": fixture.Err(part.Load(path))}.Check(t)
	}
}

func TestOtherCPUsAndBuildsAreWarnedOf(t *testing.T) {
	a, b, c := sum(0, 3, "1"), sum(1, 3, "1"), sum(2, 3, "1")
	warnings := func() string {
		return strings.Join(must(shard.Open(save(t, "c", c), save(t, "a", a), save(t, "b", b))).Warnings(), "\n")
	}
	if w := warnings(); w != "" {
		t.Errorf("parts from one machine gave the warning %q", w)
	}
	b.CPU = "abacus"
	if w := warnings(); !strings.Contains(w, "different CPU types") || !strings.Contains(w, `1 from "abacus"`) || strings.Contains(w, "builds") {
		t.Errorf("the warning is %q", w)
	}
	c.Build = "older"
	if w := warnings(); !strings.Contains(w, `2 from "older"`) {
		t.Errorf("the warning is %q", w)
	}
}

func TestFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	parse := func(arguments ...string) (shard.Task, error) {
		flags := flag.NewFlagSet("", flag.ContinueOnError)
		flags.SetOutput(io.Discard)
		return shard.Flags(flags, arguments)
	}
	check := func(got shard.Task, index, count int, file string) {
		t.Helper()
		if want := (shard.Task{Shard: shard.Shard{Index: index, Count: count}, File: file}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	check(must(parse()), 0, 1, "0-of-1.shard")
	check(must(parse("--shard", "2/5", "--out", "x")), 2, 5, "x")
	fixture.Refusals{
		"use 0/4 to 3/4":  fixture.Err(parse("--shard", "4/4")),
		"write I/N":       fixture.Err(parse("--shard", "1/2/3")),
		"cannot have 0":   fixture.Err(parse("--shard", "0/0")),
		"is no folder":    fixture.Err(parse("--out", "absent/x")),
		"cannot have 999": fixture.Err(parse("--shard", "0/9999999")),
	}.Check(t)
	t.Setenv(part.EnvShard, "3/4")
	t.Setenv(part.EnvFile, "y")
	check(must(parse()), 3, 4, "y")
}

func TestStoredPart(t *testing.T) {
	var old part.Part
	fixture.Stored(t, "testdata/part.v1", sum(1, 2, "7"), &old)
	if old.Shard != "1/2" || old.Facts[0].Value != "7" || string(old.Body) != "a body\nof two lines" {
		t.Errorf("got %+v", old)
	}
}

func TestShardsMustAgreeOnThePrograms(t *testing.T) {
	ran := func(index int, programs ...program.Version) *part.Part {
		p := sum(index, 3, "7")
		p.Programs = programs
		return p
	}
	before, after := program.Version{Name: "model.R", Hash: "1"}, program.Version{Name: "model.R", Hash: "2"}
	fixture.Stored(t, "testdata/part.v2", ran(0, before), new(part.Part))
	none := save(t, "none", ran(1))
	must(shard.Open("testdata/part.v2", none, save(t, "same", ran(2, before))))
	_, err := shard.Open("testdata/part.v2", none, save(t, "edited", ran(2, after)))
	fixture.Refusals{"different versions of model.R": err}.Check(t)
}

func TestAFileThatChangesAfterOpenIsNoticed(t *testing.T) {
	set := must(shard.Open(save(t, "a", sum(0, 2, "1")), save(t, "b", sum(1, 2, "1"))))
	if err := os.Rename(save(t, "b", sum(1, 2, "2")), set.Paths()[1]); err != nil {
		t.Fatal(err)
	}
	fixture.Refusals{"merge again": part.Each(set.Paths(), func(int, []byte) error { return nil })}.Check(t)
}
