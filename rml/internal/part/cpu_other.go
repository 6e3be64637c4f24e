//go:build !darwin

package part

import (
	"cmp"
	"os"
	"strings"
)

// processor returns the name of the processor's model or, on ARM, its numbers.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it, the model is unknown
	first, _, _ := strings.Cut(string(info), "\n\n")
	var model []string
	for line := range strings.Lines(first) {
		key, value, _ := strings.Cut(line, ":")
		switch strings.TrimSpace(key) {
		case "model name", "CPU implementer", "CPU part":
			model = append(model, strings.TrimSpace(value))
		}
	}
	return cmp.Or(strings.Join(model, " "), "unknown model")
}
