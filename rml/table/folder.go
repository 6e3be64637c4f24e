package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// nullPartition is the value in the name of a folder whose rows have none.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// A folder gathers the parts of one table, as Spark, Hive and Arrow write them.
type folder struct {
	root  string
	whole *Table
	first string // the part that named the columns
	parts int
	bytes int64
}

func readFolder(ctx context.Context, root string, o Options) (*Table, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	f := folder{root: root, whole: &Table{origin: origin{options: o}}}
	if err := f.walk(ctx, ""); err != nil {
		return nil, explain(ctx, err)
	}
	if f.parts == 0 {
		return nil, refuse("%q is a folder with no rows in it; name a file", root)
	}
	f.whole.folder, _ = os.Stat(root) // it was just read
	f.whole.note(0, nil, "the folder is read as one table of %s, whose lines count its rows", count(f.parts, "part"))
	return f.whole, nil
}

// walk adds the parts at or under a path within the folder, in the order of their names.
func (f *folder) walk(ctx context.Context, within string) error {
	path := filepath.Join(f.root, within)
	trail.Add(trail.Read, path)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return f.addFile(ctx, within)
	case !info.IsDir():
		return f.stranger(within)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if name == "_delta_log" || name == ".hoodie" {
			return refuse("%q is a Delta Lake or Hudi table, whose files may hold rows that were deleted; "+
				"export it as plain Parquet", f.root)
		}
		if name[0] == '.' || name[0] == '_' && !strings.Contains(name, "=") { // _SUCCESS, checksums and the like
			continue
		}
		if err := f.walk(ctx, filepath.Join(within, name)); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) stranger(within string) error {
	return refuse("%q is a folder, and %q in it is neither Parquet nor named like part-00000; name one file",
		f.root, within)
}

func (f *folder) addFile(ctx context.Context, within string) error {
	in, err := os.Open(filepath.Join(f.root, within))
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // It was only read.
	part := &Table{origin: origin{options: f.whole.options}}
	file, err := part.open(ctx, in)
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(magic(file), []byte(parquetMagic)) && !strings.HasPrefix(filepath.Base(within), "part-") {
		return f.stranger(within)
	}
	f.bytes += file.Size()
	if err := grid.CheckBytes(f.bytes, f.bytes); err != nil {
		return err
	}
	g, err := part.decode(ctx, file)
	if err == nil && g.Len() > 0 { // Spark writes empty parts
		part, err = part.arrange(g)
		if err == nil {
			part.addPartitions(filepath.Dir(within))
			err = f.join(part, within)
		}
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		return &Error{inPart(fault.Notice, within)}
	}
	if err != nil {
		return fmt.Errorf("in %q, %v", within, err) //nolint:errorlint // A line of the part is none of the table.
	}
	return nil
}

// inPart returns a notice about a part as one about the whole.
func inPart(n Notice, within string) Notice {
	if n.Line > 0 {
		n.Text = fmt.Sprintf("line %d: %s", n.Line, n.Text)
	}
	n.Text = fmt.Sprintf("in %q, %s", within, n.Text)
	n.Line = 0
	return n
}

// addPartitions adds a column for each folder named key=value, unless the part has it.
func (t *Table) addPartitions(folders string) {
	for name := range strings.SplitSeq(folders, string(filepath.Separator)) {
		key, value, found := strings.Cut(name, "=")
		c := &column.Column{Name: column.Clean(unescape(key)), Header: unescape(key)}
		if !found || c.Name == "" || slices.Contains(t.Names(), c.Name) {
			continue
		}
		cell := column.Cell{Text: unescape(value)}
		if value == nullPartition {
			cell = column.Cell{Kind: column.Null}
		}
		for range t.Len() {
			c.Add(cell)
		}
		t.columns = append(t.columns, c)
	}
}

// unescape undoes percent-encoding. A name such as "5%" was made by hand, and stands as it is.
func unescape(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// join adds the rows of a part to the whole.
func (f *folder) join(part *Table, within string) error {
	t := f.whole
	if f.parts == 0 {
		f.first = within
		t.headless = part.headless
		t.delimiter = part.delimiter
		for _, c := range part.columns {
			t.columns = append(t.columns, c.Empty())
		}
	}
	f.parts++
	if !slices.Equal(slices.Sorted(slices.Values(part.Names())), slices.Sorted(slices.Values(t.Names()))) {
		return refuse("the columns are %s, but in %q they are %s; name one file, or give all the same columns",
			list(part.Names(), 12), f.first, list(t.Names(), 12))
	}
	if err := grid.CheckSize(t.Len()+part.Len(), len(t.columns)); err != nil {
		return err
	}
	named := map[string]*column.Column{}
	for _, c := range part.columns {
		named[c.Name] = c
	}
	grid.Each(len(t.columns), func(j int) {
		from := named[t.columns[j].Name]
		if from.Source != t.columns[j].Source {
			t.columns[j].Source = 0
		}
		for i := range part.Len() {
			t.columns[j].Add(from.Cell(i))
		}
	})
	for range part.Len() {
		t.lines = append(t.lines, int32(t.Len()+1))
	}
	t.sources = append(t.sources, part.sources...)
	for _, n := range part.notices {
		told := slices.ContainsFunc(t.notices, func(m Notice) bool { return strings.HasSuffix(m.Text, n.Text) })
		if n.Warning || !told {
			t.notices = append(t.notices, inPart(n, within))
		}
	}
	return nil
}

// holds reports whether a path lies in the folder that the table was read from.
func (t *Table) holds(path string) bool {
	path, _ = filepath.Abs(path) // an empty path lies in no folder
	for t != nil && t.folder != nil && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if sameFile(t.folder, path) {
			return true
		}
	}
	return false
}
