package main

import (
	"context"
	"fmt"
	"os"
	"slices"
)

type speedCommand struct {
	Rows   []string `default:"${rows}" enum:"${rows}" help:"Which of ${rows}."`
	Tables []string `default:"diamonds,generated" enum:"diamonds,generated" help:"Which of diamonds,generated."`
	Sizes  []int    `default:"1,10" enum:"1,10" help:"The usual size (1), ten times it (10), or both."`
	CPU    bool     `help:"Judge by CPU time, as suits a busy machine. Rows on two cores get no verdict on time."`
	Full   bool     `help:"Run every round of the slow peers, which takes about an hour."`
}

// Short work is repeated, and the quickest run counts.
const (
	repeats       = 7
	repeatSeconds = 6
)

// Run prints the table, a line as each comparison ends.
func (c speedCommand) Run(ctx context.Context, b *bench) error {
	setting, err := b.describe(ctx)
	if err != nil {
		return err
	}
	out := &report{w: os.Stdout, cpu: c.CPU}
	out.begin(setting)
	done := map[string]result{}
	for _, r := range rows {
		if !slices.Contains(c.Rows, r.name) {
			continue
		}
		for _, table := range c.Tables {
			for _, size := range c.Sizes {
				if size > 1 && (r.oneSize || r.long && table == "diamonds") {
					continue
				}
				l, err := c.compare(ctx, b, r, table, size, done)
				if err != nil {
					return err
				}
				out.add(l)
			}
		}
	}
	if slices.Contains(c.Rows, plotRow) {
		lines, err := plotCells(ctx)
		if err != nil {
			return err
		}
		for _, l := range lines {
			out.add(l)
		}
	}
	return out.end()
}

// compare runs both sides of a row on one table. A job of ours that is done is not run again.
func (c speedCommand) compare(
	ctx context.Context, b *bench, r row, table string, size int, done map[string]result,
) (line, error) {
	j, truth, err := r.job(b.path(table), table == "diamonds", size*r.size)
	if err != nil {
		return line{}, err
	}
	j.Repeats, j.Seconds = repeats, repeatSeconds
	ours := func(j job) (result, error) {
		key := fmt.Sprint(j)
		if r, ok := done[key]; ok {
			return r, nil
		}
		r, err := b.ours(ctx, j)
		done[key] = r
		return r, err
	}

	l := line{row: r, table: fmt.Sprintf("%s %s×%d", table, thousands(j.Rows), j.Columns)}
	l.ours, err = ours(j)
	if err != nil {
		return line{}, err
	}
	if r.peer == "" {
		r.vary(&j)
		l.peer = l.ours
		l.threads = j.Threads
		l.ours, err = ours(j)
	} else {
		if !c.Full {
			j.Rounds = r.timed[size/10]
		}
		l.peer, l.scaled, err = b.scaled(ctx, r, j)
	}
	if err != nil {
		return line{}, err
	}
	l.evidence, l.good = r.check(l.ours.Answer, l.peer.Answer, truth)
	return l, nil
}

// job writes the row's table, and returns our job on it.
func (r row) job(path string, shipped bool, rows int) (job, []float64, error) {
	j, truth, err := r.input(path, shipped, rows)
	j.Work = r.ours
	j.Steps = r.steps
	j.Rounds = r.rounds
	j.Threads = r.threads
	return j, truth, err
}

// scaled runs the peer. If the job has only some of the row's rounds, it scales the time
// up to all of them, and says so.
func (b *bench) scaled(ctx context.Context, r row, j job) (_ result, scaled bool, _ error) {
	j.Work = r.peer
	results, err := b.peer(ctx, j)
	if err != nil {
		return result{}, false, err
	}
	peer := results[0]
	if j.Rounds < r.rounds {
		factor := float64(r.rounds) / float64(j.Rounds)
		peer.Wall, peer.CPU = factor*peer.Wall, factor*peer.CPU
	}
	return peer, j.Rounds < r.rounds, nil
}
