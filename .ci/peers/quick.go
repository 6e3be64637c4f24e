package main

import (
	"context"
	"fmt"
)

type quickCommand struct{}

// quickRounds is the most rounds that a peer runs here. It spares none of the audit's folds.
const quickRounds = 6

// Run checks each peer's answer against ours, on the usual number of diamonds. Nothing is timed, so
// the peers share a process.
func (quickCommand) Run(ctx context.Context, b *bench) error {
	var (
		checked []row
		jobs    []job
		answers [][]float64
		truths  [][]float64
	)
	for i, r := range rows {
		if r.peer == "" {
			continue
		}
		j, truth, err := r.job(b.path(fmt.Sprint(r.name, i)), true, usualRows)
		if err != nil {
			return err
		}
		ours, err := b.ours(ctx, j)
		if err != nil {
			return err
		}
		j.Work = r.peer
		j.Rounds = min(r.timed[0], quickRounds)
		checked = append(checked, r)
		jobs = append(jobs, j)
		answers = append(answers, ours.Answer)
		truths = append(truths, truth)
	}
	peers, err := b.peer(ctx, jobs...)
	if err != nil {
		return err
	}
	fmt.Println("| Work | Peer | Answers |\n|---|---|---|")
	worse := 0
	for i, r := range checked {
		l := line{row: r}
		l.evidence, l.good = r.check(answers[i], peers[i].Answer, truths[i])
		if !l.good {
			worse++
		}
		fmt.Printf("| %s | %s | %s |\n", r.title, r.rival, l.answers())
	}
	return failure(worse)
}
