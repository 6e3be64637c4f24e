package notebook

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// maxOutput is the most that one cell may hold at a time, in bytes. It stops a
// loop that prints for ever long before memory runs out.
const maxOutput = 64 << 20

// A Recorder turns a kernel's messages into the outputs of a notebook's cells,
// as JupyterLab would.
type Recorder struct {
	nb       *Notebook
	displays map[string][]*Output // By display identifier.
	clearing map[*Cell]bool       // Cells to clear when their next output comes.
	size     map[*Cell]int
}

// Record clears the notebook's outputs and returns a recorder of new ones.
func (nb *Notebook) Record() *Recorder {
	nb.Clear()
	return &Recorder{nb: nb, displays: map[string][]*Output{}, clearing: map[*Cell]bool{}, size: map[*Cell]int{}}
}

// Add applies a message that a cell caused. Kinds that show nothing are ignored.
func (r *Recorder) Add(c *Cell, kind string, content json.RawMessage) error {
	var fields object
	var message struct {
		Count     int  `json:"execution_count"`
		Wait      bool `json:"wait"`
		Transient struct {
			ID string `json:"display_id"`
		} `json:"transient"`
	}
	if json.Unmarshal(content, &fields) != nil || json.Unmarshal(content, &message) != nil {
		return fmt.Errorf("the kernel sent an unreadable %s message", kind)
	}
	delete(fields, "transient")
	id := message.Transient.ID

	switch kind {
	case "execute_input":
		c.Count = message.Count
	case "clear_output":
		r.clearing[c] = message.Wait
		if !message.Wait {
			c.Outputs, r.size[c] = nil, 0
		}
	case "update_display_data":
		out, err := parseOutput(Display, fields)
		if err != nil {
			return err
		}
		r.update(id, out)
	case Stream, Display, Result, Failure:
		out, err := parseOutput(kind, fields)
		if err != nil {
			return err
		}
		if r.clearing[c] {
			c.Outputs, r.size[c], r.clearing[c] = nil, 0, false
		}
		r.size[c] += len(content)
		if r.size[c] > maxOutput {
			return fmt.Errorf("more than %d MB of output: show less, or write it to a file", maxOutput>>20)
		}
		c.Outputs = append(c.Outputs, out)
		if id != "" {
			r.update(id, out)
			r.displays[id] = append(r.displays[id], out)
		}
	}
	return nil
}

func (r *Recorder) update(id string, latest *Output) {
	for _, out := range r.displays[id] {
		out.Data, out.metadata = latest.Data, latest.metadata
	}
}

// Finish drops empty displays and joins the pieces of printed text.
func (r *Recorder) Finish() {
	for _, c := range r.nb.Cells {
		if c.skipped() {
			continue
		}
		c.Outputs = joinStreams(slices.DeleteFunc(c.Outputs, func(o *Output) bool {
			return o.Type == Display && o.Data.blank()
		}))
	}
}

// joinStreams makes each run of printed pieces into its standard output, then
// its standard error. How the two were cut and interleaved is an accident of
// timing, which must not show in a stored file.
func joinStreams(outputs []*Output) []*Output {
	var joined []*Output
	var stdout, stderr strings.Builder
	flush := func(name string, text *strings.Builder) {
		if text.Len() > 0 {
			joined = append(joined, &Output{Type: Stream, Name: name, Text: text.String()})
			text.Reset()
		}
	}
	for _, o := range outputs {
		switch {
		case o.Type != Stream:
			flush("stdout", &stdout)
			flush("stderr", &stderr)
			joined = append(joined, o)
		case o.Name == "stderr":
			stderr.WriteString(o.Text)
		default:
			stdout.WriteString(o.Text)
		}
	}
	flush("stdout", &stdout)
	flush("stderr", &stderr)
	return joined
}
