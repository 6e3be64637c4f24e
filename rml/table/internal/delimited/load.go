package delimited

import (
	"sync"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// batchCells is few enough for a batch to stay in the cache.
const batchCells = 1 << 15

// A loader adds rows to a grid in batches. Parsing their numbers takes longer than splitting
// them, so the columns of one batch are stored on all cores while the next is gathered.
type loader struct {
	grid    *grid.Grid
	batch   []string // row after row, each as wide as the grid
	spare   []string // the batch before
	storing sync.WaitGroup
}

func (l *loader) add(r record) {
	g := l.grid
	if len(r.cells) > len(g.Columns) {
		l.flush()
		g.Column(len(r.cells) - 1)
	}
	g.Lines = append(g.Lines, int32(r.line))
	g.Widths = append(g.Widths, int32(len(r.cells)))
	l.batch = append(l.batch, r.cells...)
	l.batch = append(l.batch, make([]string, len(g.Columns)-len(r.cells))...)
	if len(l.batch) >= batchCells {
		l.store()
	}
}

// store starts to move the batch into the columns.
func (l *loader) store() {
	l.storing.Wait()
	l.batch, l.spare = l.spare[:0], l.batch
	cells := l.spare
	columns := l.grid.Columns
	l.storing.Go(func() {
		grid.Each(len(columns), func(j int) {
			for at := j; at < len(cells); at += len(columns) {
				columns[j].Add(column.Cell{Text: unguard(cells[at])})
			}
		})
	})
}

// flush returns once the columns hold every row that was added.
func (l *loader) flush() {
	l.store()
	l.storing.Wait()
}
