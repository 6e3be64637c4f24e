package notebook

import (
	"cmp"
	"slices"
	"strings"
)

// The kernel, as notebooks and Jupyter name it.
const (
	KernelName  = "robustml"
	KernelTitle = "Go (robustml)"
)

// A kernelspec is what a notebook says of the kernel that it was written for.
type kernelspec struct{ Name, Language string }

func (nb *Notebook) kernel() (k kernelspec) {
	_ = nb.metadata.get("kernelspec", &k) // Parse has checked it.
	return k
}

// Language returns that of the notebook's code in lower case, or "" if it does not say.
func (nb *Notebook) Language() string {
	k := nb.kernel()
	var info struct{ Name string }
	_ = nb.metadata.get("language_info", &info) // It is only a hint.
	language := cmp.Or(k.Language, info.Name)
	if language == "" && strings.HasPrefix(k.Name, "python") { // Colab says no more.
		return "python"
	}
	return strings.ToLower(language)
}

// IsGo reports whether a language that [Notebook.Language] returned is to be read as Go.
func IsGo(language string) bool { return language == "" || language == "go" }

// Foreign reports whether the notebook is in another language than Go, and so cannot be run.
func (nb *Notebook) Foreign() bool { return !IsGo(nb.Language()) }

// RanElsewhere reports whether the outputs are those of another kernel for Go,
// which leaves no record of the code that they came from.
func (nb *Notebook) RanElsewhere() bool {
	k := nb.kernel()
	if k.Name == "" || k.Name == KernelName || nb.metadata[stampKey] != nil {
		return false
	}
	return slices.ContainsFunc(nb.Cells, func(c *Cell) bool { return c.Count > 0 })
}
