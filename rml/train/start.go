package train

import (
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/reweigh"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// wholeCells is the most values, over all rows and layers, for which a full batch goes
// through the network in one pass. So many stay in the second cache.
const wholeCells = 1 << 15

// start checks the options and the data, and sets up a run.
func (l Learner) start(d *rml.Dataset, record bool) (*run, error) {
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	var from *Model
	if l.From != nil {
		from, d, err = l.resume(d)
		if err != nil {
			return nil, err
		}
		l.Hidden = from.hidden()
	}
	l, err = l.filled(d.Schema().Task() == rml.Classification)
	if err != nil {
		return nil, err
	}
	split := rml.Split{Train: d}
	if l.Patience > 0 {
		split, err = rml.Holdout(d, l.Validation, l.Seed)
		if err != nil {
			return nil, fmt.Errorf("train: holding out rows for early stopping: %w", err)
		}
	}
	bulk := l.bulk(split.Train)
	r := &run{Learner: l, rng: random.New(l.Seed, "train", 0)}
	if from != nil {
		r.coding = from.coding
	} else {
		r.coding = l.newCoding(split.Train, bulk)
	}
	r.rows, err = r.coding.table(split.Train)
	if err != nil {
		return nil, fmt.Errorf("train: %w", err)
	}
	if split.Test != nil {
		r.heldOut, err = r.coding.table(split.Test)
		if err != nil {
			return nil, fmt.Errorf("train: the rows held out for early stopping cannot be scored; raise Validation: %w",
				err)
		}
		r.heldOut.shares = bulk.mask(r.heldOut.data, r.heldOut.shares)
	}
	n := split.Train.Len()
	sizes := r.coding.sizes(l.Hidden)
	capacity := passRows
	if l.Batch >= n && n*countUnits(sizes) <= wholeCells {
		capacity = n
	}
	r.attack, err = l.Adversary.start(r.coding, capacity)
	if err != nil {
		return nil, err
	}

	switch {
	case countParameters(sizes) > maxParameters:
		return nil, fmt.Errorf("train: layers of %v have over %d parameters; use narrower ones", sizes, maxParameters)
	case countUnits(l.Hidden) > maxUnits:
		return nil, fmt.Errorf("train: hidden layers of %v have over %d units; use fewer or narrower ones",
			l.Hidden, maxUnits)
	case (record || l.Weighting != nil) && n*l.Epochs > encode.MaxCells:
		return nil, fmt.Errorf("train: the losses of %d rows over %d epochs are over the limit of %d; use fewer epochs",
			n, l.Epochs, encode.MaxCells)
	}
	r.omega = slices.Repeat([]float64{1}, n)
	if l.Warmup > 0 || l.Weighting != nil { // the first epochs have no defence against gross outliers
		r.omega = bulk.mask(r.rows.data, r.omega)
	}
	for i, inside := range bulk.mask(r.rows.data, r.rows.shares) {
		if inside == 0 {
			r.outlying = max(r.outlying, r.rows.targets[i]*r.rows.targets[i])
		}
	}
	r.order = ints.UpTo(n)

	r.team = []*run{r}
	if l.Peer {
		peer := *r
		peer.rng = random.New(l.Seed, "peer", 0)
		r.team = append(r.team, &peer)
	}
	for _, member := range r.team {
		if err := member.equip(sizes, capacity); err != nil {
			return nil, err
		}
	}
	if from != nil {
		copy(r.pass.parameters, from.net.parameters)
	}
	if record {
		r.history = &History{IDs: split.Train.IDs()}
	}
	return r, nil
}

// equip gives a run its network, and all else that peers do not share.
func (r *run) equip(sizes []int, capacity int) (err error) {
	r.pass = newPass(newNetwork(sizes, nil), r.coding.scores(), capacity)
	r.gradient = newNetwork(sizes, nil)
	r.pass.randomise(r.rng, r.coding.live())
	r.adam = newAdam(len(r.gradient.parameters))
	r.losses = make([]float64, len(r.order))
	if r.Weighting != nil {
		r.weigher, err = reweigh.New(r.Weighting, r.rows.data, r.Epochs)
	}
	if rowwise, ok := r.Loss.(loss.Rowwise); ok && err == nil {
		r.chooser, err = newChooser(rowwise, r.rows)
	}
	return err
}
