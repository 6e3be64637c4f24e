package notebook

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// stampKey is the entry of a notebook's metadata that holds its stamp.
const stampKey = "robustml"

const stampVersion = 1

// A stamp says which code a notebook's stored outputs came from.
type stamp struct {
	Version int     `json:"version"`
	Code    string  `json:"code_sha256"`
	Origin  *Origin `json:"origin,omitempty"`
}

// CodeHash covers the cells that a run executes, in order, and which of them may
// fail. Prose can change freely.
func (nb *Notebook) CodeHash() string {
	h := sha256.New()
	for _, c := range nb.Cells {
		if !c.Executes() {
			continue
		}
		if c.MayFail() {
			fmt.Fprintln(h, failTag)
		}
		fmt.Fprintf(h, "%d\n%s", len(c.Text()), c.Text())
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// Stamp records that the outputs come from the present code, from this kernel
// and from origin. It also gives an identifier to each cell that needs one.
func (nb *Notebook) Stamp(origin *Origin) error {
	if nb.metadata == nil {
		nb.metadata = object{}
	}
	set := func(key string, known map[string]any) (err error) {
		var old object
		if err := nb.metadata.get(key, &old); err != nil {
			return err
		}
		nb.metadata[key], err = json.Marshal(old.with(known))
		return err
	}
	nb.nameCells()
	var err error
	nb.metadata[stampKey], err = json.Marshal(stamp{stampVersion, nb.CodeHash(), origin})
	return errors.Join(err,
		set("kernelspec", map[string]any{"name": KernelName, "display_name": KernelTitle, "language": "go"}),
		set("language_info", map[string]any{"name": "go", "file_extension": ".go", "mimetype": "text/x-go"}))
}

// nameCells gives every cell its own identifier, as format 4.5 demands.
func (nb *Notebook) nameCells() {
	if nb.minor < 5 {
		return
	}
	owner := map[string]*Cell{}
	for _, c := range nb.Cells {
		if owner[c.id] == nil && c.id != "" {
			owner[c.id] = c
		}
	}
	for _, c := range nb.Cells {
		for owner[c.id] != c {
			sum := sha256.Sum256([]byte(c.id + c.Source))
			c.id = fmt.Sprintf("%x", sum[:4])
			if owner[c.id] == nil {
				owner[c.id] = c
			}
		}
	}
}

// CheckOutputs returns an error unless the stored outputs come from one
// successful run of the present code.
func (nb *Notebook) CheckOutputs() error {
	var s stamp
	if err := nb.metadata.get(stampKey, &s); err != nil {
		return err
	}
	switch {
	case s.Version > stampVersion:
		return errors.New("its outputs were stored by a newer kernel-setup")
	case s.Code == "":
		return errors.New("its outputs were not stored by render")
	case s.Code != nb.CodeHash():
		return errors.New("its code has changed since its outputs were stored")
	}
	count := 0
	for i, c := range nb.Cells {
		if !c.Executes() {
			continue
		}
		count++
		if c.Count != count {
			return fmt.Errorf("cell %d was cleared or run out of order", i+1)
		}
		for _, out := range c.Outputs {
			if out.Type == Failure && !c.MayFail() {
				return fmt.Errorf("cell %d holds an error", i+1)
			}
		}
	}
	return nil
}

// An Origin says what produced a notebook's outputs. It is stored with them, so
// it holds no time and no path of one machine.
type Origin struct {
	Versions   []string `json:"versions"`
	Seeds      string   `json:"seeds,omitempty"` // Such as "0–4, 7".
	Data       []Data   `json:"data,omitempty"`
	Parameters []string `json:"parameters,omitempty"`
	Untracked  []string `json:"untracked,omitempty"` // Why there may have been other inputs.

	// Imports are the cells' own, and Packages is a hash of all that they reach.
	Imports  []string `json:"imports,omitempty"`
	Packages string   `json:"packages_sha256"`
}

// Data is a table or a file that a notebook read.
type Data struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
	Path   string `json:"path,omitempty"` // From the notebook's folder, for a file in the same module.
}

// Origin returns what the stamp says of the outputs, or nil if it says nothing.
func (nb *Notebook) Origin() *Origin {
	var s stamp
	if nb.metadata.get(stampKey, &s) != nil || s.Version > stampVersion || nb.Foreign() {
		return nil
	}
	return s.Origin
}

// TakeOutputs replaces the outputs with those of a run of the same code.
func (nb *Notebook) TakeOutputs(from *Notebook) error {
	if nb.CodeHash() != from.CodeHash() {
		return errors.New("the outputs are of other code")
	}
	nb.Clear()
	ran := slices.DeleteFunc(slices.Clone(from.Cells), func(c *Cell) bool { return !c.Executes() })
	for _, c := range nb.Cells {
		if c.Executes() {
			c.Count, c.Outputs = ran[0].Count, ran[0].Outputs
			ran = ran[1:]
		}
	}
	return nil
}

// Clear removes the outputs. As in nbclient, a cell that is skipped keeps its own.
func (nb *Notebook) Clear() {
	for _, c := range nb.Cells {
		if c.skipped() {
			continue
		}
		c.Outputs, c.Count = nil, 0
		delete(c.metadata, "execution") // The timings of an earlier run.
	}
}
