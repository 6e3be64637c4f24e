package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestSmallWeightsAreWarnedOf(t *testing.T) {
	for weight, warns := range map[float64]bool{0.01: true, 0.5: false} {
		lines := []string{"x,w,y"}
		for i := range 100 {
			lines = append(lines, fmt.Sprintf("%g,%g,%t", float64(i*37%100)/7, weight, i%3 == 0))
		}
		path := writeFile(t, filepath.Join(t.TempDir(), "weighted.csv"), strings.Join(lines, "\n"))
		for _, command := range []string{"compare --methods tree", "sweep --model tree"} {
			said := succeed(t, append(strings.Fields(command), path, "--label", "y", "--weight", "w", "--quiet")...).stderr
			if strings.Contains(said, "multiply the weights by 100 to scale them to a mean of 1") != warns {
				t.Errorf("%s with weights of %g said %q", command, weight, said)
			}
		}
	}
}
