// This cell prints "fit" if it computes, and then the result.
package main

import (
	"fmt"
	"os"
	"strconv"

	"example.com/mine"
	"github.com/rml-notebooks/robustml/rml/nb"
	"github.com/rml-notebooks/robustml/rml/toy"
)

type learner interface{ Fit(x int) int }

type scaled struct {
	by   int
	link func(int) int
}

const (
	offset = 1
	title  = "Error by depth"
)

var ctx = nb.Context()

func (s scaled) Fit(x int) int { return s.link(s.by * x) }

func double(x int) int { return 2 * x }

func fit(l learner, data []int) int {
	return nb.Keep(func() (int, error) {
		fmt.Print("fit ")
		return l.Fit(double(data[0])) + offset + toy.Bias() + mine.Bias, ctx.Err()
	}, l, data)
}

func main() {
	x := nb.Must(strconv.Atoi(os.Args[1]))
	l := scaled{by: 10, link: func(x int) int {
		return x + 0
	}}
	fmt.Println(fit(l, []int{x}))
	_ = title
}
