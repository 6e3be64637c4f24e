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
	"github.com/rml-notebooks/robustml/rml/internal/builtin"
)

// steps reads the value of --ladder, and returns rising values, each once.
func (k ladderKind) steps(text string) ([]float64, error) {
	values, err := k.asWritten("--ladder", text)
	slices.Sort(values)
	return values, err
}

// asWritten returns the values in the order given, each once.
func (k ladderKind) asWritten(flag, text string) ([]float64, error) {
	var values []float64
	for item := range strings.SplitSeq(cmp.Or(text, k.Usual), ",") {
		more, err := k.expand(item)
		values = append(values, more...)
		if err == nil && len(values) > builtin.MaxSteps {
			err = errTooManySteps
		}
		if err != nil {
			return nil, fmt.Errorf("%s %.60q: %w", flag, text, err)
		}
	}
	var distinct []float64
	for _, v := range values {
		if !(v >= k.Least && v <= k.Most) || k.Whole && v != math.Trunc(v) {
			return nil, fmt.Errorf("%s has %s = %g; use %s", flag, k.Setting, v, k.Words)
		}
		if !slices.Contains(distinct, v) {
			distinct = append(distinct, v)
		}
	}
	return distinct, nil
}

var (
	errNotSteps     = errors.New("write values such as 1,2,4, or a range such as 1:12, 10:100:10 or 0.01:100:log9")
	errTooManySteps = fmt.Errorf("that is over the limit of %d steps; end the range with a stride, or with :log20",
		builtin.MaxSteps)
)

// expand reads V, FIRST:LAST, FIRST:LAST:STRIDE or FIRST:LAST:logCOUNT.
func (k ladderKind) expand(item string) (values []float64, err error) {
	item = strings.ReplaceAll(item, " ", "")
	fields := strings.Split(strings.Replace(item, ":log", ":", 1), ":")
	numbers := []float64{0, 0, 1}
	logarithmic := strings.Contains(item, ":log")
	if len(fields) > len(numbers) ||
		logarithmic && (len(fields) < 3 || strings.Index(item, ":log") != strings.LastIndex(item, ":")) {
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
		values, err = k.inRatios(first, last, numbers[2])
	} else {
		values, err = inStrides(first, last, numbers[2])
	}
	if numbers[0] > numbers[1] {
		slices.Reverse(values)
	}
	return values, err
}

func (k ladderKind) inRatios(first, last, count float64) ([]float64, error) {
	if count > builtin.MaxSteps {
		return nil, errTooManySteps
	}
	values := rml.LogSpace(first, last, int(count))
	if values == nil || count != math.Trunc(count) {
		return nil, errors.New("a log range needs positive ends, and a whole count of 2 or more")
	}
	for i, v := range values {
		values[i] = tidy(v, 10)
		if k.Whole {
			values[i] = math.Round(v)
		}
	}
	return values, nil
}

func inStrides(first, last, stride float64) ([]float64, error) {
	count := math.Floor((last-first)/stride + 1e-9)
	if stride <= 0 {
		return nil, errors.New("the stride must be positive")
	} else if !(count < builtin.MaxSteps) {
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
	// on overflow it is infinite, and is refused
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return rounded
}
