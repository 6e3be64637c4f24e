package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/table"
)

// consensus says how often our consensus of a table's annotators is right, and how often CROWDLAB's is.
func (b *bench) consensus(ctx context.Context, t *table.Table, seed uint64) (string, error) {
	v, err := t.Votes([]string{"by_*"}, "", table.Roles{Task: rml.Classification})
	if err != nil {
		return "", err
	}
	n := t.Len()
	if v.Features == nil || v.Verified.Len() < n {
		return "", errors.New("it needs features, and a true label for each row")
	}
	ours, err := audit.Reconcile(ctx, v.Annotators, audit.ReconcileOptions{Features: v.Features, Seed: seed})
	if err != nil {
		return "", err
	}
	theirs, err := b.crowdlab(ctx, v)
	if err != nil {
		return "", err
	}
	var right [3]float64
	classes := v.Verified.Schema().Classes
	for i, decision := range ours.Rows {
		for k, class := range []string{decision.Class, classes[int(theirs[i])], classes[int(theirs[n+i])]} {
			if class == classes[int(v.Verified.Label(i))] {
				right[k] += 1 / float64(n)
			}
		}
	}
	return fmt.Sprintf("our consensus is right in %.3f of the rows, CROWDLAB's in %.3f, and the majority in %.3f.",
		right[0], right[1], right[2]), nil
}

// crowdlab returns CROWDLAB's class for each row, and then the majority's.
func (b *bench) crowdlab(ctx context.Context, v *table.Votes) ([]float64, error) {
	s := v.Features.Schema()
	s.Classes = v.Verified.Schema().Classes
	unlabelled, err := rml.New(s, v.Features.Matrix(), make([]float64, v.Features.Len()))
	if err != nil {
		return nil, err
	}
	j, err := writeMatrix(b.path("real"), unlabelled)
	if err != nil {
		return nil, err
	}
	j.Work = "crowdlab"
	for i := range v.Annotators.Len() {
		for annotator, class := range v.Annotators.Row(i) {
			if !math.IsNaN(class) {
				j.Votes = append(j.Votes, [3]int{i, annotator, int(class)})
			}
		}
	}
	results, err := b.peer(ctx, j)
	if err != nil {
		return nil, err
	}
	return results[0].Answer, nil
}
