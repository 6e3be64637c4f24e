package main

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// plotCells runs the benchmark in kernel-setup, which times both kernels by turns and
// fails unless each cell gives a picture.
func plotCells(ctx context.Context) ([]line, error) {
	out, err := exec.CommandContext(ctx, "go", "test", "github.com/rml-notebooks/robustml/kernel-setup",
		"-run", "^$", "-bench", "PlotCell/^(viz|gonum)$", "-benchtime", "7x").CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("timing a plot cell: %w\n%s", err, out)
	}
	return parsePlotCells(string(out))
}

func parsePlotCells(out string) (lines []line, _ error) {
	for text := range strings.Lines(out) {
		rest, ok := strings.CutPrefix(text, "BenchmarkPlotCell/")
		if !ok {
			continue
		}
		fields, metrics := strings.Fields(rest), map[string]float64{}
		for i := 2; i+1 < len(fields); i += 2 {
			metrics[fields[i+1]], _ = strconv.ParseFloat(fields[i], 64)
		}
		if metrics["ours-wall-s"] == 0 {
			continue
		}
		library, _, _ := strings.Cut(fields[0], "-")
		lines = append(lines, line{
			row:      row{title: "A cell that plots with " + library, rival: "stock GoNB", faster: 1.4},
			ours:     result{Wall: metrics["ours-wall-s"], CPU: metrics["ours-cpu-s"]},
			peer:     result{Wall: metrics["stock-wall-s"], CPU: metrics["stock-cpu-s"]},
			evidence: "both draw", good: true,
		})
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("the benchmark of a plot cell gave no times:\n%s", out)
	}
	return lines, nil
}
