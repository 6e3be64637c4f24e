// This program holds many cells. Its first argument picks one. Each prints
// "fit" if it computes.
package main

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/mine"
	"example.com/mine/dial"
	"example.com/mine/knobs"
	"example.com/mine/state"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/nb"
	"github.com/rml-notebooks/robustml/rml/table"
)

var (
	ctx    = nb.Context()
	global = 1
)

type model struct{ Slope float64 }

type result struct {
	Data   *rml.Dataset
	Frames map[string]dataframe.DataFrame
	Models []any
	Table  *nb.Table
}

type hidden struct{ score float64 }

type lossy struct{ n byte }

func (l lossy) MarshalBinary() ([]byte, error) { return []byte{l.n}, nil }
func (*lossy) UnmarshalBinary([]byte) error    { return nil }

func init() { gob.Register(model{}) }

func fit[T any](v T) (T, error) {
	fmt.Print("fit ")
	return v, nil
}

func readGlobal() int { return global }

func half(x float64) float64 { return x / 2 }

func (m model) predict(x float64) float64 { return m.Slope * x }

func times(k float64) func(float64) float64 { return func(x float64) float64 { return k * x } }

func apply(f func(float64) float64) {
	fmt.Println(nb.Keep(func() (float64, error) { return fit(f(4)) }, f))
}

func interrupt() { nb.Check(nb.Must(os.FindProcess(os.Getpid())).Signal(os.Interrupt)) }

func interruptible(ctx context.Context) int {
	return nb.Keep(func() (int, error) {
		rml.ReportProgress(ctx, rml.Progress{})
		<-ctx.Done()
		return 1, nil // a partial result that looks whole
	})
}

func main() {
	arg := os.Args[len(os.Args)-1]
	switch os.Args[1] {
	case "results":
		ds := nb.Must(rml.New(rml.Schema{}, mat.NewDense(2, 1, []float64{math.NaN(), 1e-9}), []float64{1, nb.Must(strconv.ParseFloat(arg, 64))}))
		r := nb.Keep(func() (result, error) {
			t := nb.NewTable("order", "small").Add(ds.Order(0)[0], 1e-9).Add(nil, math.NaN())
			return fit(result{ds, map[string]dataframe.DataFrame{"t": t.Frame()}, []any{model{2}, &model{3}, nil}, t})
		}, ds)
		fmt.Println(r.Data.Row(0), r.Data.Row(1), r.Frames["t"].Col("small").Float(), r.Models[0], r.Models[1], r.Models[2], r.Table.Rows)
	case "functions":
		apply(half)
		apply(math.Sqrt)
		apply(mine.Square())
		apply(func(x float64) float64 {
			return half(x) + 1
		})
		apply(func(x float64) float64 { return half(x) + 3 })
	case "file":
		path := "table.csv"
		fmt.Println(nb.Keep(func() (string, error) { return fit(string(nb.Must(os.ReadFile(path)))) }, nb.File(path)))
	case "folder":
		fmt.Println(nb.Keep(func() (string, error) { return fit(mine.Load("tables" + "/a")) }, nb.File("tables")))
	case "file read by a package":
		fmt.Println(nb.Keep(func() (string, error) { return fit(mine.Load("table.csv")) }, nb.File("empty")))
	case "file read by the library":
		fmt.Println(nb.Keep(func() (int, error) {
			return fit(nb.Must(table.Read(ctx, strings.ToLower(arg), table.Options{Header: 1})).Frame().Nrow())
		}, arg))
	case "file read beforehand":
		state.Rows()
		fmt.Println(nb.Keep(func() (int, error) { return fit(state.Rows()) }))
	case "file named by a constant":
		fmt.Println(nb.Keep(func() (int, error) { return fit(len(nb.Must(os.ReadFile("rows" + ".csv")))) }))
	case "environment":
		fmt.Println(nb.Keep(func() (string, error) { return fit(os.Getenv("SETTING")) }))

	case "clock":
		nb.Keep(func() (int64, error) { return fit(time.Now().Unix()) })
	case "clock in a package":
		nb.Keep(func() (int64, error) { return fit(mine.Stamp()) })
	case "unseeded":
		nb.Keep(func() (float64, error) { return fit(distuv.UnitNormal.Rand()) })
	case "unseeded input":
		normal := distuv.Normal{Sigma: 1}
		nb.Keep(func() (float64, error) { return fit(normal.Rand()) }, normal)
	case "generator in a package":
		nb.Keep(func() (int, error) { return fit(state.Draw()) })
	case "setting by a call":
		dial.Set(2)
		nb.Keep(func() (int, error) { return fit(dial.Scale()) })
	case "computed name in a package":
		nb.Keep(func() (string, error) { return fit(mine.Load(strings.ToLower("TABLE.CSV"))) })

	case "interrupt":
		interruptible(rml.WithProgress(ctx, func(rml.Progress) { interrupt() }))
	case "deaf":
		interrupt()
		time.Sleep(time.Minute)

	case "error":
		nb.Keep(func() (int, error) { return 0, errors.New("no rows") })
	case "unlisted":
		nb.Keep(func() (int, error) { return len(arg) + readGlobal(), nil })
	case "unlisted file":
		nb.Keep(func() ([]byte, error) {
			content, _ := os.ReadFile(arg + ".csv")
			return fit(content)
		}, arg)
	case "missing file":
		nb.Keep(func() (int, error) { return 1, nil }, nb.File("absent.csv"))
	case "setting":
		knobs.Rate = 2
		nb.Keep(func() (int, error) { return knobs.Step(), nil })
	case "closure":
		apply(times(float64(len(arg))))
	case "package closure":
		apply(mine.Times(2))
	case "method value":
		apply(model{2}.predict)
	case "assigns":
		nb.Keep(func() (int, error) { global++; return global, nil }, global)
	case "draws":
		r := rand.New(rand.NewPCG(1, 2))
		nb.Keep(func() (int, error) { return r.Int(), nil }, r)
	case "shows":
		nb.Keep(func() (int, error) { nb.Show("working"); return 1, nil })
	case "unexported":
		nb.Keep(func() ([]hidden, error) { panic("refused too late") })
	case "function result":
		nb.Keep(func() (rml.Model, error) { return rml.NewModel(rml.Schema{}, nil), nil })
	case "lossy":
		nb.Keep(func() (lossy, error) { return lossy{1}, nil })
	}
}
