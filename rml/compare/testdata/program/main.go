package main

import (
	"context"
	"fmt"
	"log"

	"study/lib"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/synth"
)

const base = 1

func helper() float64 { return base }

type mine struct{}

func (mine) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	return lib.Constant{Value: helper}.Fit(ctx, d)
}

func main() {
	zeros, _ := synth.Curve{F: func(float64) float64 { return 0 }}.Sample(0)
	r, err := compare.Run(context.Background(), []compare.Table{{Name: "zeros", Data: zeros}}, []compare.Method{
		compare.Fixed("type", mine{}),
		compare.Fixed("literal", lib.Constant{Value: func() float64 { return 10 }}),
		compare.Fixed("package", lib.Constant{Value: lib.Hundred}),
		// more
	}, compare.Options{Splits: 1, Store: "store"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(r.Fitted(), " fits:")
	for _, run := range r.Runs() {
		fmt.Print(" ", run.Scores[0])
	}
	fmt.Print("\n", r)
}
