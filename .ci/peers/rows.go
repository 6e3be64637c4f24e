package main

import (
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// A row is one comparison. It is made on each table at each size.
type row struct {
	name         string // for --rows
	title, rival string
	// ours and peer name the two sides' works. With no peer, the rival is our own work,
	// and vary changes the job that is set against it.
	ours, peer string
	vary       func(*job)

	input   input
	size    int       // the usual number of rows
	oneSize bool      // it is not made at ten times that
	long    bool      // the diamonds are too few for ten times that
	steps   []float64 // of a sweep
	threads int
	// rounds is how many rounds the work has, and timed how many of them the peer
	// runs, at the usual size and at ten times it, unless it is run in full.
	rounds int
	timed  [2]int

	check check
	// faster and leaner are the targets for the ratios of time and of memory; 0 is none.
	faster, leaner float64
}

const (
	usualRows  = 3000
	replicates = 200
	folds      = 5
)

var (
	depths    = []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}
	ks        = []float64{100, 70, 50, 30, 20, 15, 10, 7, 5, 3, 2, 1}
	penalties = rml.LogSpace(1e5, 1e-2, 20)
)

// Trees get the widest tolerance, since the peer breaks ties between splits at random.
var (
	treeSweep  = sweepRow("tree-sweep", "Sweep of 12 depths", depths, [2]int{20, 6}, 20, 0.1)
	knnSweep   = sweepRow("knn-sweep", "Sweep of 12 k", ks, [2]int{10, 2}, 30, 0.01)
	ridgeSweep = sweepRow("ridge-sweep", "Sweep of 20 penalties", penalties, [2]int{50, 20}, 0, 1e-6)
)

var rows = []row{
	treeSweep, classRow(2, clouds(2, 20)), classRow(7, alarms), classRow(26, clouds(26, 16)),
	knnSweep, ridgeSweep,
	fitRow("tree", "tree", "One tree", "scikit-learn", 2, 0.01),
	fitRow("forest", "forest", "Forest of 100", "scikit-learn", 2, 0.01),
	fitRow("adaboost", "stumps", "200 stumps", "scikit-learn", 15, 0.002),
	fitRow("lightgbm", "stumps", "200 stumps", "LightGBM", 1, 0.02),
	boostRow("boost", "", 1), boostRow("boost-cores", ", two cores", 2),
	fitRow("svm", "svm", "RBF SVM", "scikit-learn", 1.5, 0.002),
	fitRow("nu-svm", "nu-svm", "ν-SVM", "scikit-learn", 1.5, 0.002),
	fitRow("network", "network", "Network of 64", "scikit-learn", 1.5, 0.02),
	{
		name: "audit", title: "Audit", rival: "cleanlab", ours: "audit", peer: "audit",
		input: mislabelled, size: 5000, threads: 1, rounds: folds, timed: [2]int{folds, 1},
		check: asPrecise(0.01), faster: 5,
	},
	readRow("read", "pandas", 1, 0),
	readRow("read-arrow", "pandas with pyarrow", 0, 0),
	twoCores(treeSweep), twoCores(knnSweep), twoCores(ridgeSweep),
	flat(treeSweep),
}

// plotRow names the one row that has no table; see plot.go.
const plotRow = "plot"

func rowNames() (names []string) {
	for _, r := range rows {
		names = append(names, r.name)
	}
	return append(slices.Compact(names), plotRow)
}

func sweepRow(name, title string, steps []float64, timed [2]int, faster, tolerance float64) row {
	return row{
		name: name, title: title, rival: "mlxtend", ours: name, peer: name,
		input: numbers, size: usualRows, steps: steps, threads: 1, rounds: replicates, timed: timed,
		check: sameCurve(tolerance), faster: faster,
	}
}

// classRow sets the whole command against the peer's loop. The peer runs every round, since
// it counts the votes once for all of them, and scaling up would multiply that time.
func classRow(classes int, generate func(rows int) (*rml.Dataset, error)) row {
	r := sweepRow("class-sweep", fmt.Sprintf("rml sweep, %d classes", classes), depths, [2]int{replicates}, 20, 0)
	r.input = ofClasses(classes, generate)
	r.size = 10_000
	r.oneSize = true
	r.check = sameErrorRates
	return r
}

func fitRow(name, ours, title, rival string, faster, tolerance float64) row {
	return row{
		name: name, title: title, rival: rival, ours: ours, peer: name,
		input: twoClasses, size: usualRows, threads: 1,
		check: asAccurate(tolerance), faster: faster,
	}
}

func boostRow(name, suffix string, threads int) row {
	return row{
		name: name, title: "200 trees of 31 leaves" + suffix, rival: "LightGBM", ours: "boost", peer: "boost",
		input: twoClasses, size: 10_000, long: true, threads: threads,
		check: asLikely(0.02), faster: 1, leaner: 1,
	}
}

func readRow(name, rival string, faster, leaner float64) row {
	return row{
		name: name, title: "Reading floats, two cores", rival: rival, ours: "read", peer: name,
		input: floats, size: 100_000, threads: 2,
		check: identical, faster: faster, leaner: leaner,
	}
}

// twoCores sets a sweep on two cores against itself on one.
func twoCores(r row) row {
	r.name, r.title = "cores", r.title+", two cores"
	r.rival, r.peer = "one core", ""
	r.vary = func(j *job) { j.Threads = 2 }
	r.check = identical
	r.faster = 1.8
	return r
}

// flat sets a sweep of five times the replicates against the usual one. It may take a
// ninth more memory, since the collector's timing moves the peak.
func flat(r row) row {
	r.name, r.title = "replicates", r.title+", 1,000 replicates"
	r.rival, r.peer = "200 replicates", ""
	r.vary = func(j *job) { j.Rounds *= 5 }
	r.check = sameCurve(0)
	r.faster, r.leaner = 0, 0.9
	return r
}
