package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// maxSteps is the most steps of a ladder.
const maxSteps = 1000

// A domain is the values that a setting may take.
type domain struct {
	least, most float64
	whole       bool
	words       string
}

var (
	depths    = domain{0, maxSteps - 1, true, "whole numbers from 0 to 999"}
	counts    = domain{1, 1e6, true, "whole numbers from 1 to a million"}
	penalties = domain{0, limit.Magnitude, false, "numbers from 0 to 1e50"}
	positive  = domain{math.SmallestNonzeroFloat64, limit.Magnitude, false, "positive numbers up to 1e50"}
	shares    = domain{math.SmallestNonzeroFloat64, 1, false, "positive numbers up to 1"}
)

// steps reads the value of --ladder, and returns rising values, each once.
func (k ladderKind) steps(text string) ([]float64, error) {
	var values []float64
	for item := range strings.SplitSeq(cmp.Or(text, k.usual), ",") {
		more, err := k.expand(item)
		if values = append(values, more...); err == nil && len(values) > maxSteps {
			err = errTooManySteps
		}
		if err != nil {
			return nil, fmt.Errorf("--ladder %.60q: %w", text, err)
		}
	}
	for _, v := range values {
		if !(v >= k.least && v <= k.most) || k.whole && v != math.Trunc(v) {
			return nil, fmt.Errorf("--ladder has %s = %g; use %s", k.setting, v, k.words)
		}
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}

var (
	errNotSteps     = errors.New("write values such as 1,2,4, or a range such as 1:12, 10:100:10 or 0.01:100:log9")
	errTooManySteps = fmt.Errorf("that is over the limit of %d steps; end the range with a stride, or with :log20", maxSteps)
)

// expand reads V, FIRST:LAST, FIRST:LAST:STRIDE or FIRST:LAST:logCOUNT.
func (d domain) expand(item string) ([]float64, error) {
	item = strings.ReplaceAll(item, " ", "")
	fields := strings.Split(strings.Replace(item, ":log", ":", 1), ":")
	numbers, logarithmic := []float64{0, 0, 1}, strings.Contains(item, ":log")
	if len(fields) > len(numbers) || logarithmic && (len(fields) < 3 || strings.Index(item, ":log") != strings.LastIndex(item, ":")) {
		return nil, errNotSteps
	}
	for i, field := range fields {
		v, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, errNotSteps
		}
		numbers[i] = v
	}
	if len(fields) == 1 {
		return numbers[:1], nil
	}
	first, last := min(numbers[0], numbers[1]), max(numbers[0], numbers[1])
	if logarithmic {
		return d.inRatios(first, last, numbers[2])
	}
	return inStrides(first, last, numbers[2])
}

func (d domain) inRatios(first, last, count float64) ([]float64, error) {
	if count > maxSteps {
		return nil, errTooManySteps
	}
	values := rml.LogSpace(first, last, int(count))
	if values == nil || count != math.Trunc(count) {
		return nil, errors.New("a log range needs positive ends, and a whole count of 2 or more")
	}
	for i, v := range values {
		if values[i] = tidy(v, 10); d.whole {
			values[i] = math.Round(v)
		}
	}
	return values, nil
}

func inStrides(first, last, stride float64) ([]float64, error) {
	count := math.Floor((last-first)/stride + 1e-9)
	if stride <= 0 {
		return nil, errors.New("the stride must be positive")
	} else if !(count < maxSteps) {
		return nil, errTooManySteps
	}
	values := make([]float64, int(count)+1)
	for i := range values {
		values[i] = tidy(first+float64(i)*stride, 14)
	}
	return values, nil
}

// tidy rounds to some significant digits. Then 0.1 + 0.2 is 0.3, and shards on different
// types of CPU agree on their steps.
func tidy(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // on overflow it is infinite, and is refused
	return rounded
}
