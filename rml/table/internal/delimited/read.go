// Package delimited reads and writes CSV and its kin.
//
// It splits rows itself, where [encoding/csv] would do, in order to use every core,
// to read a number while it finds its end, and to accept any line end.
package delimited

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

const (
	pieceBytes = 1 << 19
	maxWorkers = 8 // more would wait for the disk
)

// A Reader reads delimited text.
type Reader struct {
	Delimiter byte
	// Size is the length of the text if that is known. It saves copying.
	Size int64
	// Mend, if set, returns whole rows in UTF-8. It is called concurrently.
	Mend func([]byte) []byte

	piece int // how much a worker reads at a time
}

// Read returns the cells of r.
func (o Reader) Read(ctx context.Context, r io.Reader) (*grid.Grid, error) {
	if o.piece == 0 {
		o.piece = pieceBytes
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &stream{Reader: o, source: r, last: make(chan struct{})}
	close(s.last)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() { s.work(ctx, stop) })
	}
	workers.Wait()
	return &s.grid, context.Cause(ctx)
}

// A stream is a text that workers cut into pieces in turn, parse at once, and join
// in order.
type stream struct {
	Reader

	cutting sync.Mutex
	source  io.Reader // nil once it is spent
	rest    []byte    // the start of a row, left from the last piece
	last    chan struct{}

	grid  grid.Grid // these belong to the worker whose turn it is
	lines int
	bytes int
}

func (s *stream) work(ctx context.Context, stop func(error)) {
	p := parser{delimiter: s.Delimiter}
	var piece []byte
	for ctx.Err() == nil {
		s.cutting.Lock()
		if s.source == nil {
			s.cutting.Unlock()
			return
		}
		turn, done := s.last, make(chan struct{})
		s.last = done
		var err error
		piece, err = s.cut(piece)
		s.cutting.Unlock()

		if text := piece; err == nil {
			if s.Mend != nil {
				text = s.Mend(text)
			}
			err = p.parse(text)
		}
		<-turn
		if err == nil && ctx.Err() == nil {
			err = s.join(&p, len(piece))
		}
		if syntax, ok := errors.AsType[*SyntaxError](err); ok {
			syntax.Line += s.lines
		}
		if err != nil {
			stop(err)
		}
		close(done)
	}
}

// cut reads the next whole rows into b.
func (s *stream) cut(b []byte) ([]byte, error) {
	b = append(b[:0], s.rest...)
	for {
		size := min(max(s.piece, 2*len(b)), grid.MaxRowBytes)
		b = slices.Grow(b, size-len(b))
		var err error
		for n := 0; len(b) < size && err == nil; b = b[:len(b)+n] {
			n, err = s.source.Read(b[len(b):size])
		}
		if err != nil {
			if s.source = nil; err == io.EOF {
				err = nil
			}
			return b, err
		}
		if whole := wholeRows(b, s.Delimiter); whole > 0 {
			s.rest = append(s.rest[:0], b[whole:]...)
			return b[:whole], nil
		}
		if len(b) >= grid.MaxRowBytes {
			s.source = nil
			return b, &SyntaxError{1, fmt.Sprintf("the row is longer than the limit of %d MiB; look for a quote that is never closed", grid.MaxRowBytes>>20)}
		}
	}
}

// join adds the rows that p made of a piece of the given length.
func (s *stream) join(p *parser, length int) error {
	first := s.grid.Len() == 0
	s.bytes += length
	if err := checkSize(s.grid.Len()+p.grid.Len(), max(len(s.grid.Columns), len(p.grid.Columns)), s.bytes); err != nil {
		return err
	}
	s.grid.Take(&p.grid, s.lines)
	if first && s.grid.Len() > 0 && s.Size > int64(length) {
		expected := int(1.2 * float64(s.grid.Len()) * float64(s.Size) / float64(length))
		s.grid.Reserve(min(expected, grid.MaxRows, grid.MaxCells/len(s.grid.Columns)))
	}
	if s.lines += p.lines; s.lines > maxLines {
		return fmt.Errorf("the file has more than the limit of %d lines; take a sample", maxLines)
	}
	return nil
}

// maxLines bounds the empty lines, which are not rows.
const maxLines = 5 * grid.MaxRows
