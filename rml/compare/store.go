package compare

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/rml-notebooks/robustml/internal/cache"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/memo"
)

// DefaultStore returns a folder for [Options.Store], under RML_CACHE or else the
// user's cache folder. It may be deleted at any time. Past 3 GB, the results used
// longest ago are removed from it; from any other folder, none ever is.
func DefaultStore() (string, error) {
	folder, err := cache.Default()
	if err != nil {
		return "", fmt.Errorf("compare: %w", err)
	}
	return folder.Dir, nil
}

// A store is a folder with a file for each fit, named by a hash of the fit's rows, its
// learner and the metrics. The nil store keeps nothing.
type store struct {
	folder *cache.Folder
	slots  [][]slot // by method and setting, for no rows in particular
}

// A slot is where one fit is stored.
type slot struct {
	folder *cache.Folder // nil if it is not stored
	key    memo.Key
	doubt  error // why not, in spite of a store
}

func openStore(p plan) (*store, error) {
	if p.Store == "" {
		return nil, nil
	}
	var metrics []Metric // their type brings in the code of this package
	for _, m := range p.Metrics {
		metrics = append(metrics, Metric{Score: m.Score, OfModel: m.OfModel, ofAll: m.ofAll, class: m.class})
	}
	_, err := keyOf(metrics, nil)
	if isRefusal(err) {
		return nil, fmt.Errorf("compare: a metric cannot be used with a Store: %w", err)
	}
	s := &store{folder: cache.At(p.Store)}
	for _, m := range p.methods {
		slots := make([]slot, len(m.Grid))
		for i, setting := range m.Grid {
			slots[i].key, err = keyOf(metrics, setting.Learner)
			if isRefusal(err) {
				return nil, fmt.Errorf("compare: method %q cannot be used with a Store: %w", m.Name, err)
			}
			slots[i].doubt = err
		}
		s.slots = append(s.slots, slots)
	}
	return s, unwritable(s.folder.Make())
}

func isRefusal(err error) bool {
	_, doubt := errors.AsType[memo.Doubt](err)
	return err != nil && !doubt
}

func keyOf(metrics []Metric, l rml.Learner) (memo.Key, error) {
	program, err := memo.Running()
	if err != nil {
		return memo.Key{}, err
	}
	m, isMade := l.(made)
	if isMade {
		l = m.Learner
	}
	key, err := program.ValueKey([]any{metrics, l})
	if err != nil && isMade {
		key, errRecipe := program.ValueKey([]any{metrics, m.recipe})
		if errRecipe == nil || isRefusal(err) && !isRefusal(errRecipe) {
			return key.RanEarlier(m.notes), errRecipe
		}
	}
	return key, err
}

// hashRows hashes the rows themselves, so it does not matter what code made them.
func (s *store) hashRows(rows parts) ([]byte, error) {
	h := sha256.New()
	for _, d := range []*rml.Dataset{rows.train, rows.validation, rows.test} {
		if s == nil || d == nil {
			continue
		}
		data, err := d.MarshalBinary()
		if err != nil {
			return nil, err
		}
		fmt.Fprintln(h, len(data))
		h.Write(data)
	}
	fmt.Fprintln(h, len(rows.jackknife))
	return h.Sum(nil), nil
}

func (s *store) slot(method, setting int, rows []byte) slot {
	if s == nil {
		return slot{}
	}
	found := s.slots[method][setting]
	if found.doubt == nil {
		found.folder = s.folder
		found.key = found.key.With(rows)
	}
	return found
}

var fitFormat = codec.Format{Name: "compare.Fit", Version: 1}

// decodeFit treats a fit that is damaged, or of a newer version, as absent.
func decodeFit(data []byte, metrics int) (fit, bool) {
	f, err := codec.Unmarshal[fit](fitFormat, data)
	f.stored = true
	return f, err == nil && len(f.Test) == metrics
}

// fitOnce returns the fit that is in the slot, or else makes it and stores it.
// A failure is not stored, since its cause may pass.
func (p plan) fitOnce(ctx context.Context, l rml.Learner, rows parts, s slot) (fit, error) {
	if err := ctx.Err(); err != nil {
		return fit{}, err
	}
	if s.folder == nil {
		f := p.fit(ctx, l, rows)
		f.unstored = s.doubt
		return f, ctx.Err()
	}
	if oracleOf(l) != nil {
		noise, _ := rows.noise() // the fit reports any error
		s.key = s.key.With(fmt.Append(nil, noise))
	}
	data, _ := s.key.Get(s.folder)
	f, ok := decodeFit(data, len(p.Metrics))
	if ok {
		return f, nil
	}
	put := s.key.Watch(func() { f = p.fit(ctx, l, rows) })
	if f.err != nil || ctx.Err() != nil { // a learner that is told to stop may return half a model
		return f, ctx.Err()
	}
	data, err := codec.Marshal(fitFormat, f)
	if err != nil {
		return f, err
	}
	f.unstored = put(s.folder, data)
	if isRefusal(f.unstored) {
		return f, unwritable(f.unstored)
	}
	return f, nil
}

func unwritable(err error) error {
	if err != nil {
		return fmt.Errorf("compare: the store of scores cannot be written; name another folder, or make room: %w", err)
	}
	return nil
}
