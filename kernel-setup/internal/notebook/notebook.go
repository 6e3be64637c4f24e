// Package notebook reads and writes Jupyter notebooks of format 4. It keeps
// the fields that it does not know, and writes the bytes that Jupyter would.
package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"unicode/utf8"
)

// MaxSize is the size of the largest notebook file, in bytes.
const MaxSize = 256 << 20

// The kinds of cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// A Notebook is a list of cells.
type Notebook struct {
	Cells []*Cell

	minor    int
	metadata object
	fields   object // As read.
}

// A Cell is one cell of a notebook.
type Cell struct {
	Type        string // Code, Markdown or Raw.
	Source      string
	Attachments map[string]Bundle // Images pasted into a Markdown cell. Changes are not written.
	Count       int               // A code cell's place in the order of execution; 0 if it has not run.
	Outputs     []*Output

	id       string
	metadata object
	fields   object // As read.
}

// ReadFile reads a notebook, and also returns the bytes of the file.
func ReadFile(path string) (*Notebook, []byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return nil, nil, err
	}
	if len(data) > MaxSize {
		return nil, nil, fmt.Errorf("the file is larger than %d MB: clear its outputs or split it", MaxSize>>20)
	}
	nb, err := Parse(data)
	return nb, data, err
}

// Parse reads a notebook from the content of its file.
func Parse(data []byte) (*Notebook, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the file is empty: make a notebook with JupyterLab")
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is not UTF-8 text: save it as UTF-8")
	}
	nb := &Notebook{}
	if err := json.Unmarshal(data, &nb.fields); err != nil {
		return nil, explainSyntax(data, err)
	}
	var major int
	var cells []object
	if err := nb.fields.need("nbformat", &major); err != nil {
		return nil, fmt.Errorf("not a Jupyter notebook: %w", err)
	}
	if major != 4 {
		return nil, fmt.Errorf("notebook format %d is not supported: save it with JupyterLab, which writes format 4",
			major)
	}
	err := errors.Join(nb.fields.need("cells", &cells), nb.fields.get("nbformat_minor", &nb.minor),
		nb.fields.get("metadata", &nb.metadata))
	if err := errors.Join(err, nb.metadata.get("kernelspec", new(kernelspec))); err != nil {
		return nil, fmt.Errorf("damaged notebook: %w", err)
	}
	for i, fields := range cells {
		cell, err := parseCell(fields)
		if err != nil {
			return nil, fmt.Errorf("damaged notebook: cell %d: %w", i+1, err)
		}
		nb.Cells = append(nb.Cells, cell)
	}
	return nb, nil
}

func parseCell(fields object) (*Cell, error) {
	c := &Cell{fields: fields}
	var outputs []object
	err := errors.Join(
		fields.need("cell_type", &c.Type), fields.need("source", (*text)(&c.Source)),
		fields.get("id", &c.id), fields.get("metadata", &c.metadata), fields.get("attachments", &c.Attachments),
		fields.get("execution_count", &c.Count), fields.get("outputs", &outputs))
	if err != nil {
		return nil, err
	}
	if c.Type != Code && c.Type != Markdown && c.Type != Raw {
		return nil, fmt.Errorf("its type is %q, not code, markdown or raw", c.Type)
	}
	for i, fields := range outputs {
		var kind string
		if err := fields.need("output_type", &kind); err != nil {
			return nil, fmt.Errorf("output %d: %w", i+1, err)
		}
		out, err := parseOutput(kind, fields)
		if err != nil {
			return nil, fmt.Errorf("output %d: %w", i+1, err)
		}
		c.Outputs = append(c.Outputs, out)
	}
	return c, nil
}

// Runs reports whether the cell has code. A tag may still keep it out of a run: see [Cell.Executes].
func (c *Cell) Runs() bool { return c.Type == Code && strings.TrimSpace(c.Source) != "" }

// Text returns the source with Unix line endings, as an editor shows it.
func (c *Cell) Text() string { return strings.ReplaceAll(c.Source, "\r\n", "\n") }

// Bytes returns the content of the notebook's file.
func (nb *Notebook) Bytes() ([]byte, error) {
	cells := make([]map[string]any, len(nb.Cells))
	for i, c := range nb.Cells {
		cells[i] = c.encode()
	}
	return layOut(nb.fields.with(map[string]any{
		"cells": cells, "metadata": nb.metadata.with(nil), "nbformat": 4, "nbformat_minor": nb.minor,
	}))
}

func (c *Cell) encode() map[string]any {
	known := map[string]any{"cell_type": c.Type, "source": lines(c.Source), "metadata": c.metadata.with(nil)}
	if c.id != "" {
		known["id"] = c.id
	}
	if c.Type == Code {
		outputs := make([]map[string]any, len(c.Outputs))
		for i, out := range c.Outputs {
			outputs[i] = out.encode()
		}
		maps.Copy(known, map[string]any{"outputs": outputs, "execution_count": nil})
		if c.Count > 0 {
			known["execution_count"] = c.Count
		}
	}
	return c.fields.with(known)
}
