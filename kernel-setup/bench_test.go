package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/jupyter"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// plotCells each draw a sine from 0 to 6 and some given decimals.
// The imports run once, before.
var plotCells = []struct{ name, imports, cell string }{
	{"viz", `import (
	"math"

	"github.com/rml-notebooks/robustml/rml/nb"
	"github.com/rml-notebooks/robustml/rml/viz"
)`, vizCell},
	{"viz-no-imports", "", vizCell},
	{"gonum", `import (
	"bytes"
	"math"

	"github.com/janpfeifer/gonb/gonbui"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)`, `%%%%
p := plot.New()
p.Add(plotter.NewFunction(math.Sin))
p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 6.%d, -1, 1
picture, _ := p.WriterTo(480, 300, "png")
var png bytes.Buffer
picture.WriteTo(&png)
gonbui.DisplayPng(png.Bytes())
gonbui.Sync()`},
}

const vizCell = "%%%%\nnb.Show(viz.Plot(viz.Func(math.Sin, 0, 6.%d)))"

// BenchmarkPlotCell times a newly edited cell from request to picture, by turns
// under our kernel and under the same GoNB as it installs itself. It reports
// each side's median, and how many times faster ours is. CPU time needs Linux.
func BenchmarkPlotCell(b *testing.B) {
	kit, err := tools.Find(b.Context(), ".", os.Getenv("RML_TOOLS"), os.Stderr)
	must(b, err)
	command, err := kit.Prepare(b.Context(), tools.Headless)
	must(b, err)
	for _, c := range plotCells {
		b.Run(c.name, func(b *testing.B) {
			ours, stock := startTimed(b, command, nil), startStock(b, kit)
			edit := int(time.Now().UnixNano() % 1e9) // So that no earlier run has compiled it.
			draw := func() {
				for _, k := range []*timedKernel{ours, stock} {
					edit++
					k.draw(fmt.Sprintf(c.cell, edit))
				}
			}
			for _, k := range []*timedKernel{ours, stock} {
				k.run(c.imports)
			}
			draw()
			ours.wall, ours.cpu, stock.wall, stock.cpu = nil, nil, nil, nil
			for b.Loop() {
				draw()
			}
			b.ReportMetric(0, "ns/op")
			report := func(unit string, ours, stock []float64) {
				b.ReportMetric(median(ours), "ours-"+unit+"-s")
				b.ReportMetric(median(stock), "stock-"+unit+"-s")
				b.ReportMetric(median(stock)/median(ours), unit+"-ratio")
			}
			report("wall", ours.wall, stock.wall)
			if median(ours.cpu) > 0 {
				report("cpu", ours.cpu, stock.cpu)
			}
		})
	}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// startStock starts GoNB from the specification that its own --install writes.
// Its module is pointed at the library as GoNB's manual says. It has no proxy,
// which spares it the requests that its "go get" would make before each cell.
func startStock(b *testing.B, kit *tools.Kit) *timedKernel {
	data, programs := b.TempDir(), kit.Kernel().Dir
	// An empty gopls hides the user's. Our side runs without one too.
	must(b, os.WriteFile(filepath.Join(data, "gopls"), nil, 0o755))
	env := []string{"JUPYTER_DATA_DIR=" + data, "GOPROXY=off", "PATH=" + data + ":" + programs + ":" + os.Getenv("PATH")}
	install := exec.CommandContext(b.Context(), filepath.Join(programs, "gonb"), "--install")
	install.Env = append(install.Environ(), env...)
	must(b, install.Run())
	content, err := os.ReadFile(filepath.Join(data, "kernels", "gonb", "kernel.json"))
	must(b, err)
	var spec struct{ Argv []string }
	must(b, json.Unmarshal(content, &spec))

	// Our client gives the connection file last.
	at := slices.Index(spec.Argv, "{connection_file}")
	k := startTimed(b, append(slices.Concat(spec.Argv[:at-1], spec.Argv[at+1:]), spec.Argv[at-1]), append(env, "LIBRARY="+kit.Root))
	k.run(`!*cp "$LIBRARY/go.sum" . && go mod edit -require=` + workspace.Module + `@v0.0.0 -replace="` + workspace.Module + `=$LIBRARY"`)
	return k
}

// A timedKernel records the seconds that each picture took.
type timedKernel struct {
	b         *testing.B
	kernel    *jupyter.Kernel
	stat      string // The file in which Linux counts the kernel's CPU time.
	wall, cpu []float64
}

func startTimed(b *testing.B, command, env []string) *timedKernel {
	dir := b.TempDir()
	kernel, err := jupyter.Start(b.Context(), command, dir, env)
	must(b, err)
	b.Cleanup(kernel.Close)
	k := &timedKernel{b: b, kernel: kernel}
	k.run("!printf /proc/%s/stat $PPID > stat")
	stat, err := os.ReadFile(filepath.Join(dir, "stat"))
	must(b, err)
	k.stat = string(stat)
	return k
}

// run executes a cell, and returns the messages that it caused.
func (k *timedKernel) run(code string) string {
	var messages strings.Builder
	err := k.kernel.Execute(k.b.Context(), code, func(m jupyter.Message) error {
		messages.Write(m.Content)
		return nil
	})
	if err != nil {
		k.b.Fatalf("%v\n%s", err, &messages)
	}
	return messages.String()
}

func (k *timedKernel) draw(code string) {
	used, start := k.used(), time.Now()
	messages := k.run(code)
	k.wall, k.cpu = append(k.wall, time.Since(start).Seconds()), append(k.cpu, k.used()-used)
	if !strings.Contains(messages, `"image/png"`) {
		k.b.Fatalf("the cell drew nothing:\n%s", messages)
	}
}

// used returns the CPU seconds of the kernel and of all that it has run, or 0.
func (k *timedKernel) used() (seconds float64) {
	stat, err := os.ReadFile(k.stat)
	if err != nil {
		return 0
	}
	for _, field := range strings.Fields(string(stat))[13:17] { // utime, stime, cutime and cstime
		ticks, err := strconv.Atoi(field)
		must(k.b, err)
		seconds += float64(ticks) / 100
	}
	return seconds
}
