package main

import (
	"cmp"
	"context"
	"encoding"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/output"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/table"
)

// destination holds the flags that say where a sweep or a comparison goes.
type destination struct {
	Out       string `group:"Output" short:"o" placeholder:"FILE" help:"Write the table here, in the format of the file's extension, or as CSV to standard output for -."`
	Save      string `group:"Output" placeholder:"FILE" help:"Also keep the whole result here, for a notebook to load."`
	Overwrite bool   `group:"Output" help:"Replace a file even if it is not as rml wrote it. The input is never replaced."`

	review *table.Review // if the table is an audit's, and goes to a workbook
}

// check finds, before the work is done, any reason why it could not be written.
func (d *destination) check(inputs ...string) error {
	if d.Save != "" {
		if same(d.Save, d.Out) {
			return fmt.Errorf("--out and --save are both %q; name two files", d.Save)
		}
		if err := d.checkBinary(d.Save, inputs, "biasvar.Result", "compare.Result"); err != nil {
			return err
		}
	}
	if d.toStdout() || isStream(d.Out) {
		return nil
	}
	t, err := table.FromFrame(dataframe.New(series.Ints([]int{0})))
	if err := cmp.Or(err, output.Check(d.Out, inputs...)); err != nil {
		return err
	}
	return t.CheckWrite(d.Out, d.writeOptions())
}

func (d *destination) toStdout() bool { return d.Out == "" || d.Out == "-" || d.Out == "/dev/stdout" }

// isStream reports whether path is a device or a pipe, such as /dev/null.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(os.ModeCharDevice|os.ModeNamedPipe) != 0
}

func (d *destination) writeOptions() table.WriteOptions {
	return table.WriteOptions{Overwrite: d.Overwrite || untouched(d.Out), Review: d.review}
}

// checkBinary lets a file be replaced, unasked, only by another of its own format.
func (d *destination) checkBinary(path string, inputs []string, formats ...string) error {
	if err := output.Check(path, inputs...); err != nil {
		return err
	}
	if !d.Overwrite && output.Foreign(path, formats...) {
		return fmt.Errorf("%q exists, and holds something else; name another file, or pass --overwrite", path)
	}
	return nil
}

func same(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// write writes a frame as a table, and saves the result.
func (d *destination) write(
	ctx context.Context, a *app, df dataframe.DataFrame, result encoding.BinaryMarshaler,
) error {
	t, err := table.FromFrame(df)
	if err == nil {
		err = d.writeTable(ctx, a, t)
	}
	return errors.Join(err, d.save(result))
}

// writeTable puts a table where --out says, or else on standard output.
func (d *destination) writeTable(ctx context.Context, a *app, t *table.Table) error {
	if d.toStdout() || isStream(d.Out) {
		a.notify(t.WriteNotices(".csv"))
	} else {
		a.notify(t.WriteNotices(d.Out))
	}
	a.erase()
	if d.toStdout() {
		return t.Encode(ctx, a.stdout, "csv")
	}
	if isStream(d.Out) {
		stream, err := os.OpenFile(d.Out, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(t.Encode(ctx, guarded(stream), "csv"), stream.Close())
	}
	if err := t.Write(ctx, d.Out, d.writeOptions()); err != nil {
		return err
	}
	remember(d.Out)
	return nil
}

func (d *destination) save(result encoding.BinaryMarshaler) error {
	if d.Save == "" {
		return nil
	}
	data, err := result.MarshalBinary()
	if err != nil {
		return err
	}
	return output.Write(d.Save, data)
}

// sharded is a destination for a command that can also do just one shard.
type sharded struct {
	destination
	Shard shard.Shard `group:"Output" env:"RML_SHARD" placeholder:"I/N" help:"Do only share I of N, counting from 0, and write it to --out for rml merge."`
}

func (s *sharded) whole() bool { return s.Shard.Count == 0 }

func (s *sharded) check(a *app, inputs ...string) error {
	if s.whole() {
		return s.destination.check(inputs...)
	}
	if s.Save != "" {
		return errors.New("a shard is not a whole result; give --save to rml merge")
	}
	s.Out = cmp.Or(s.Out, os.Getenv(part.EnvFile))
	if !s.toStdout() {
		return s.checkBinary(s.Out, inputs, part.Format.Name)
	}
	if _, terminal := a.stdout.(*screen); terminal {
		return fmt.Errorf("a shard is not text; name its file, as in --out %s", s.Shard.FileName())
	}
	return nil
}

func (s *sharded) writePart(a *app, p shard.Part) error {
	if !s.toStdout() {
		if err := p.Save(s.Out); err != nil {
			return err
		}
		a.say("Shard %v is in %s.", s.Shard, shellQuote(s.Out))
		return nil
	}
	_, err := a.stdout.Write(p)
	return err
}
