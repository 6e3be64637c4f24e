package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/spelling"
)

// addReview gives data the verified labels in a column, and the order of an earlier audit's sample.
func (all reading) addReview(data *Data, c *column.Column) error {
	s := data.All.Schema()
	read := all.verifiedClasses
	if s.Task() == rml.Regression {
		read = all.verifiedNumbers
	}
	v := read(all.Reader(c), s.Classes)
	if v.err != nil {
		return v.err
	}
	data.Notices = append(data.Notices, v.notices...)
	all.addSample(data)
	var rows []int
	var labels []float64
	for i := range all.Len() {
		if y := v.value(i); !math.IsNaN(y) {
			rows = append(rows, i)
			labels = append(labels, y)
		}
	}
	if rows == nil {
		return nil
	}
	if s.Task() == rml.Regression {
		data.Notices = append(data.Notices, all.nearRepeats(c, v.value, data.Labelled)...)
	}
	d := data.All
	var err error
	if len(v.Levels) > len(s.Classes) {
		s.Classes = v.Levels
		d, err = rml.New(s, d.Matrix(), nil)
	}
	if err == nil {
		d, err = d.Subset(rows)
	}
	if err == nil {
		data.Verified, err = d.WithLabels(labels)
	}
	return err
}

func (all reading) verifiedNumbers(r *column.Reader, _ []string) variable {
	v := variable{value: r.Value}
	v.notices, v.err = all.doubts(r)
	if n, found := all.strays(r); found {
		n.Text += "; enter the true label there, or nothing"
		v.err = &Error{n}
	}
	for i := range all.Len() {
		if math.Abs(r.Value(i)) > limit.Magnitude {
			text := fmt.Sprintf("%s is beyond the limit of ±%g; enter the true label", quote(r.Text(i)), limit.Magnitude)
			v.err = &Error{Notice{Line: all.Line(i), Column: r.Name, Text: text}}
		}
	}
	return v
}

// nearRepeats warns of verified numbers that count as corrections, but may have been meant to confirm.
func (all reading) nearRepeats(c *column.Column, entry func(row int) float64, labelled *rml.Dataset) []Notice {
	const roundingError = 1e-9 // within which an audit takes an entry for the label
	same := func(a, b float64) bool { return scalar.EqualWithinRel(a, b, roundingError) }
	var rows []int
	for at, i := range labelled.IDs() {
		y, entered := labelled.Label(at), entry(i)
		if math.IsNaN(entered) || same(entered, y) {
			continue
		}
		_, decimals, _ := strings.Cut(strconv.FormatFloat(entered, 'f', -1, 64), ".")
		rounded := entered != 0 && same(entered, scalar.Round(y, len(decimals)))
		if rounded || same(entered, 100*y) {
			rows = append(rows, i)
		}
	}
	if rows == nil {
		return nil
	}
	return []Notice{{Line: all.Line(rows[0]), Column: c.Name, Warning: true, Text: fmt.Sprintf(
		"%s%s is the label rounded, or as a percentage with no %%, and so counts it as wrong; "+
			"to confirm a label, copy its cell", quote(c.Text(rows[0])), more(len(rows)))}}
}

// verifiedClasses reads each entry as one of the classes, as a slip for one, or else as a new class.
func (all reading) verifiedClasses(r *column.Reader, classes []string) variable {
	known, entered := r.Match(classes), r.Levels(column.Loose)
	v := variable{Feature: rml.Feature{Levels: slices.Clone(classes)}}
	meanings := map[float64]float64{} // from a level of entered to one of v
	var strangers []int
	for _, i := range known.Unknown {
		level := entered.Value(i)
		if math.IsNaN(level) {
			continue
		}
		if _, seen := meanings[level]; !seen {
			name := entered.Names[int(level)]
			text := quote(name) + " is not among the labels, and is read as "
			if class, found := spelling.Meant(name, classes); found {
				meanings[level] = float64(class)
				text += "a slip for " + quote(classes[class])
			} else {
				meanings[level] = float64(len(v.Levels))
				v.Levels = append(v.Levels, name)
				text += "a new class, so the row's label counts as wrong"
			}
			v.notices = append(v.notices, Notice{Line: all.Line(i), Column: r.Name, Warning: true, Text: text})
		}
		if int(meanings[level]) >= len(classes) {
			strangers = append(strangers, i)
		}
	}
	isVerdict := func(i int) bool { return slices.Contains(verdictWords, column.Fold(r.Text(i))) }
	if at := slices.IndexFunc(strangers, isVerdict); at >= 0 {
		v.err = &Error{Notice{Line: all.Line(strangers[at]), Column: r.Name, Text: fmt.Sprintf(
			"%s is not a class; enter the true label (%s), even if it is the same, or nothing if you cannot tell",
			quote(r.Text(strangers[at])), list(classes, 6))}}
	} else if len(v.Levels)-len(classes) > max(len(classes), column.Few) {
		v.err = refuseColumn(r.Name, fmt.Sprintf("it holds %s, unlike the labels; name the column of true labels",
			list(v.Levels[len(classes):], 3)))
	}
	v.value = func(i int) float64 {
		if meaning, found := meanings[entered.Value(i)]; found && math.IsNaN(known.Value(i)) {
			return meaning
		}
		return known.Value(i)
	}
	return v
}

// verdictWords are what people enter in place of a label. Read as new classes, they would count
// right labels as wrong.
var verdictWords = []string{
	"ok", "okay", "correct", "right", "same", "yes", "y", "true", "x", "✓", "✔", "checked", "verified", "done",
	"wrong", "incorrect", "no", "n", "false", "unsure", "unclear", "notsure", "maybe", "skip", "skipped",
	"dontknow", "don'tknow", "don’tknow", "cannottell", "can'ttell", "can’ttell", "idk", "??", "???",
}

// unnamedReview warns of each column that looks like the verified labels of an audited table, but has no
// role. Its entries would go unused, or give the label away as a feature.
func (all reading) unnamedReview(target *column.Column, roles map[*column.Column]role) (notices []Notice) {
	if all.lookUp("rml_review") == nil {
		return nil
	}
	for _, c := range all.columns {
		if c != target && roles[c] == unsaid && !strings.HasPrefix(c.Name, "rml_") && echoes(c, target) {
			notices = append(notices, Notice{Column: c.Name, Warning: true,
				Text:  "it looks like verified labels, but is not named as the column that holds them",
				Fixes: []Fix{{"ignore", c.Name, "leaves it out"}}})
		}
	}
	return notices
}

// echoes reports whether a column is mostly empty, and repeats the label in much of the rest.
func echoes(c, label *column.Column) bool {
	const entriesPerRepeat = 3 // most of the top suspects may have been corrected
	entries, repeats := 0, 0
	for i := range c.Len() {
		if c.Blank(i) {
			continue
		}
		entries++
		if 2*entries > c.Len() {
			return false
		}
		if strings.EqualFold(column.Clean(c.Text(i)), column.Clean(label.Text(i))) {
			repeats++
		}
	}
	return repeats > 0 && entriesPerRepeat*repeats >= entries
}

// addSample reads the order of the sample, which a seed cannot give again if rows were sorted or deleted.
func (all reading) addSample(data *Data) {
	const name = "rml_sample"
	numbers, err := all.Numbers(name)
	if err != nil {
		return
	}
	places := ints.Pick(numbers.RawMatrix().Data, data.Labelled.IDs())
	order := ints.UpTo(len(places))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	if slices.ContainsFunc(places, math.IsNaN) || len(slices.Compact(ints.Pick(places, order))) < len(places) {
		data.Notices = append(data.Notices, Notice{Column: name, Warning: true,
			Text: "it does not give each labelled row a place of its own, so the random sample starts afresh"})
		return
	}
	data.Sample, _ = data.Labelled.Subset(order) // they are its own rows
}
