// This program holds many cells. Its argument picks one.
package main

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"time"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/nb"
)

var ctx = nb.Context()

type figure struct{ width int }

func (figure) AltText() string { return "A blank figure" }

func (f figure) PNG() ([]byte, error) {
	var b bytes.Buffer
	err := png.Encode(&b, image.NewGray(image.Rect(0, 0, f.width, 10)))
	return b.Bytes(), err
}

// A vector figure has a PDF of so many bytes.
type vector struct {
	figure
	size int
}

func (v vector) PDF() ([]byte, error) {
	if v.size == 0 {
		return nil, errors.New("no font")
	}
	return make([]byte, v.size), nil
}

type bold string

func (b bold) String() string   { return string(b) }
func (b bold) Markdown() string { return "**" + string(b) + "**" }

func work() {
	rml.ReportProgress(ctx, rml.Progress{Task: "<b>sweep", Done: 0, Total: 3})
	time.Sleep(600 * time.Millisecond)
	rml.ReportProgress(ctx, rml.Progress{Task: "<b>sweep", Done: 1, Total: 3})
}

func descend(depth int) {
	if depth == 0 {
		nb.Check(errors.New("no rows")) // at the bottom
		return
	}
	descend(depth - 1)
}

func main() {
	switch os.Args[1] {
	case "laid out":
		nb.Show(bold("best"))
	case "show":
		nb.Show(figure{1200})
		nb.Show(nb.NewTable("k").Add(1))
		nb.Show(time.Second)
		nb.Show("*text*")
		nb.Printf("**%s** is $%.*f$ in row %d", "a_b", 2, -0.126, 7)
	case "vectors":
		for _, size := range []int{256 << 10, 256<<10 + 1, 0} {
			nb.Show(vector{figure{10}, size})
		}
		nb.Slider("size", []int{3, 4, 5}, 4, func(size int) vector { return vector{figure{10}, size} })
	case "progress":
		work()
		nb.Show("after")
	case "failed work":
		work()
		nb.Check(errors.New("no rows"))
	case "must":
		nb.Must(0, errors.New("no rows"))
	case "bad figure":
		nb.Show(figure{0})
	case "bad frame":
		nb.Show(nb.NewTable("k").Add(1).Frame().Select("absent"))
	case "short row":
		nb.Show(nb.NewTable("k", "error").Add(1))
	case "bad format":
		nb.Format{Digits: -1}.LaTeX(dataframe.DataFrame{})
	case "nil":
		nb.Show((*nb.Table)(nil))
	case "bad series":
		nb.Show(nb.NewTable("k").Add(1).Frame().Col("absent"))
	case "image":
		nb.Show(image.NewGray(image.Rect(1, 1, 4, 3)))
	case "deep":
		descend(3)
	case "kept":
		nb.Keep(func() (int, error) {
			return nb.Must(0, errors.New("no rows")), nil // inside
		})
	}
}
