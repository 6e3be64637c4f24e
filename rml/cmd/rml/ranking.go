package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
)

// A ranking lists the methods of a comparison, best first, in each of its contests.
type ranking struct {
	metric   string
	better   string // "Higher" or "Lower"
	contests [][]standing
	protocol compare.Protocol
	across   *compare.Ranks // over the tables, if there are several
}

// A contest is one table at one rate of one noise.
type contest struct {
	table, noise string
	rate         float64
}

func contestOf(e compare.Estimate) contest { return contest{e.Table, e.Noise, e.Rate} }

// A standing is how one method did in one contest.
type standing struct {
	compare.Estimate
	setting string // the one that tuning chose most often
	// behind says that it is worse than the leader, split for split, by more than chance.
	behind bool
}

// rank ranks by the first metric, and warns of methods that lost runs.
func rank(a *app, r *compare.Result) (ranking, error) {
	means, err := r.Means(r.Metrics()[0])
	if err != nil {
		return ranking{}, err
	}
	runs := r.Runs()
	if err := reportFailures(a, runs); err != nil {
		return ranking{}, err
	}
	ranks := ranking{metric: means.Metric, better: "Lower", protocol: runs[0].Protocol, across: rankAcross(a, means)}
	if means.Higher {
		ranks.better = "Higher"
	}
	for _, estimates := range groupby.Key(means.Ranked().Estimates, contestOf) {
		gaps, _ := r.Differences(means.Metric, estimates[0].Method) // a lone method has none
		var standings []standing
		for _, e := range estimates {
			behind := slices.ContainsFunc(gaps.Estimates, func(gap compare.Estimate) bool {
				if ranks.protocol == compare.FixedTest && math.IsNaN(gap.Low) {
					return false // splits that test on the same rows may well agree
				}
				return contestOf(gap) == contestOf(e) && gap.Method == e.Method && clearlyWorse(gap, means.Higher)
			})
			standings = append(standings, standing{e, usualSetting(runs, e), behind})
		}
		ranks.contests = append(ranks.contests, standings)
	}
	return ranks, nil
}

// rankAcross ranks the methods that have a score on every table. It returns nil if there are not
// two of each.
func rankAcross(a *app, means compare.Summary) *compare.Ranks {
	var failed []string
	for _, e := range means.Estimates {
		if e.Runs == 0 && !slices.Contains(failed, e.Method) {
			failed = append(failed, e.Method)
		}
	}
	ranks, err := means.Where(func(e compare.Estimate) bool { return !slices.Contains(failed, e.Method) }).Ranks()
	if err != nil {
		return nil
	}
	if failed != nil {
		a.warn("the ranks across tables leave out %s, for want of a score on each", strings.Join(failed, ", "))
	}
	return &ranks
}

// clearlyWorse goes by the interval of a paired difference. One that is the same in every
// split has no interval, and counts as clear.
func clearlyWorse(gap compare.Estimate, higher bool) bool {
	worse := gap.Mean < 0 == higher && gap.Mean != 0
	return worse && gap.Runs > 1 && !(gap.Low <= 0 && gap.High >= 0)
}

func usualSetting(runs []compare.Outcome, e compare.Estimate) string {
	chosen := map[string]int{"": 0}
	for _, o := range runs {
		if (contest{o.Table, o.Noise, o.Rate}) == contestOf(e) && o.Method == e.Method && o.Scores != nil {
			chosen[o.Setting]++
		}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(chosen)), func(a, b string) int {
		return cmp.Compare(chosen[a], chosen[b])
	})
}

// reportFailures returns an error if no run at all has a score.
func reportFailures(a *app, runs []compare.Outcome) error {
	if len(runs) == 0 {
		return errors.New("the comparison has no runs; run it again")
	}
	lost := slices.DeleteFunc(slices.Clone(runs), func(o compare.Outcome) bool { return o.Scores != nil })
	if len(lost) == len(runs) {
		return fmt.Errorf("every fit failed; the first, of %s: %s", lost[0].Method, lost[0].Error)
	}
	for _, own := range groupby.Key(lost, func(o compare.Outcome) string { return o.Method }) {
		a.warn("%s has no score in %d of its runs: %s", own[0].Method, len(own), own[0].Error)
	}
	return nil
}

func (d *destination) reportRanking(ctx context.Context, a *app, r *compare.Result) error {
	ranks, err := rank(a, r)
	if err != nil {
		return err
	}
	a.erase()
	if d.Out == "" {
		_, err = fmt.Fprintln(a.stdout, ranks)
		return errors.Join(err, d.save(r))
	}
	err = d.write(ctx, a, ranks.frame(), r)
	a.say("\n%v", ranks) // even if the disk is full, so that the work is not lost
	return err
}

func (r ranking) frame() dataframe.DataFrame {
	var places []int
	for _, standings := range r.contests {
		for i := range standings {
			places = append(places, i+1)
		}
	}
	all := slices.Concat(r.contests...)
	return dataframe.New(
		series.New(places, series.Int, "rank"),
		groupby.Series("method", series.String, all, func(s standing) string { return s.Method }),
		groupby.Series(r.metric, series.Float, all, func(s standing) float64 { return s.Mean }),
		groupby.Series("low", series.Float, all, func(s standing) float64 { return s.Low }),
		groupby.Series("high", series.Float, all, func(s standing) float64 { return s.High }),
		groupby.Series("behind", series.Bool, all, func(s standing) bool { return s.behind }),
		groupby.Series("setting", series.String, all, func(s standing) string { return s.setting }),
		groupby.Series("runs", series.Int, all, func(s standing) int { return s.Runs }),
		groupby.Series("table", series.String, all, func(s standing) string { return s.Table }),
		groupby.Series("noise", series.String, all, func(s standing) string { return s.Noise }),
		groupby.Series("rate", series.Float, all, func(s standing) float64 { return s.Rate }),
	)
}

// String lays the ranking out for a person to read.
func (r ranking) String() string {
	var b strings.Builder
	for _, standings := range r.contests {
		leader := standings[0]
		noise := "no added noise"
		if leader.Rate != 0 {
			noise = fmt.Sprintf("%s at %g", leader.Noise, leader.Rate)
		}
		heading := fmt.Sprintf("%q with %s, over %d %s. %s is better.",
			leader.Table, noise, leader.Runs+leader.Lost, splitsUnder[r.protocol], r.better)
		fmt.Fprintf(&b, "%s\n\n%s\n\n", printable(heading), columns(r.rows(standings)))
	}
	if r.across != nil {
		fmt.Fprintf(&b, "%s\n\n%s\n\n", printable(r.across.String()), columns(acrossRows(*r.across)))
	}
	b.WriteString("Methods that are not clearly behind may be as good as the leader.\n")
	if r.protocol == compare.FixedTest {
		b.WriteString("Scores are against the test table's labels. Intervals allow for the luck of its rows.")
	} else {
		b.WriteString("Scores are against the table's own labels, wrong ones included.")
	}
	return b.String()
}

var splitsUnder = map[compare.Protocol]string{
	compare.RandomSplits: "splits",
	compare.TimeOrder:    "periods of time, each predicted from those before",
	compare.FixedTest:    "splits that share one test table",
}

// acrossRows sets each method against the one with the best mean rank.
func acrossRows(r compare.Ranks) [][]string {
	leader := r.Methods[0]
	tied := []compare.MeanRank{leader}
	if groups := r.Groups(); groups != nil && groups[0][0] == leader {
		tied = groups[0]
	}
	rows := [][]string{
		{"", "method", "mean rank", "won-tied-lost to the leader", "Wilcoxon's p", "adjusted"},
		{"1", leader.Method, fmt.Sprintf("%.2f", leader.Rank)},
	}
	for i, m := range r.Methods[1:] {
		p := r.Pairs[i] // the leader's come first
		row := []string{
			fmt.Sprint(i + 2), m.Method, fmt.Sprintf("%.2f", m.Rank), fmt.Sprintf("%d-%d-%d", p.Losses, p.Ties, p.Wins),
			fmt.Sprintf("%.2g", p.P), fmt.Sprintf("%.2g", p.Holm),
		}
		if !slices.Contains(tied, m) {
			row = append(row, "beyond the critical difference")
		}
		rows = append(rows, row)
	}
	return rows
}

func (r ranking) rows(standings []standing) [][]string {
	rows := [][]string{{"", "method", r.metric, "95% interval", "usual setting"}}
	places := decimals(standings[0].Mean)
	if math.Abs(standings[0].Mean) <= 1 {
		places = max(places, 4)
	}
	for i, s := range standings {
		row := []string{fmt.Sprint(i + 1), s.Method, fmt.Sprintf("%.*f", places, s.Mean), "", s.setting, ""}
		if !math.IsNaN(s.Low) {
			row[3] = fmt.Sprintf("%.*f to %.*f", places, s.Low, places, s.High)
		}
		switch {
		case s.Runs == 0:
			row[0] = ""
			row[2] = "failed"
		case s.behind:
			row[5] = "clearly behind"
		case s.Lost > 0:
			row[5] = fmt.Sprintf("from %d splits", s.Runs)
		}
		rows = append(rows, row)
	}
	return rows
}
