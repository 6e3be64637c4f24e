package compare

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/cache"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/fingerprint"
)

// defaultLimit is the room, in bytes, to which a comparison cuts the default store before it starts.
const defaultLimit = 1 << 30

// DefaultStore returns a folder for [Options.Store], under RML_CACHE or else the
// user's cache folder. It may be deleted at any time. Past 1 GB, the fits used
// longest ago are removed from it; from any other folder, none ever is.
func DefaultStore() (string, error) {
	dir, err := cache.Dir("compared")
	if err != nil {
		return "", fmt.Errorf("compare: %w", err)
	}
	return dir, nil
}

// A store is a folder with a file for each fit, named by a hash of all that the fit
// depends on. The nil store keeps nothing.
type store struct {
	files    cache.Folder
	metrics  fingerprint.Sum
	learners [][]fingerprint.Sum // by method and setting
}

func openStore(ctx context.Context, p plan) (*store, error) {
	if p.Store == "" {
		return nil, nil
	}
	s := &store{files: cache.Folder{Dir: p.Store, Extension: ".fit", Shared: true}}
	program := fingerprint.Running(ctx)
	var metrics []Metric // their type brings in the code of this package
	for _, m := range p.Metrics {
		metrics = append(metrics, Metric{Score: m.Score, OfModel: m.OfModel})
	}
	var err error
	if s.metrics, err = program.Of(metrics); err != nil {
		return nil, fmt.Errorf("compare: a metric cannot be used with a Store: %w", err)
	}
	for _, m := range p.methods {
		sums := make([]fingerprint.Sum, len(m.Grid))
		for i, setting := range m.Grid {
			if sums[i], err = identify(program, setting.Learner); err != nil {
				return nil, fmt.Errorf("compare: method %q cannot be used with a Store: %w", m.Name, err)
			}
		}
		s.learners = append(s.learners, sums)
	}
	if dir, _ := DefaultStore(); dir == p.Store {
		s.files.Prune(defaultLimit)
	}
	return s, unwritable(s.files.Make())
}

func identify(program fingerprint.Program, l rml.Learner) (fingerprint.Sum, error) {
	m, ok := l.(made)
	if !ok {
		return program.Of(l)
	}
	sum, err := program.Of(m.Learner)
	if err != nil {
		if sum, err := program.Of(m.recipe); err == nil {
			return sum, nil
		}
	}
	return sum, err
}

// A shelf is the part of a store for the rows of one trial.
type shelf struct {
	*store
	rows []byte
}

// shelf hashes the rows themselves, so it does not matter what code made them.
func (s *store) shelf(rows parts) (shelf, error) {
	if s == nil {
		return shelf{}, nil
	}
	h := sha256.New()
	for _, d := range []*rml.Dataset{rows.train, rows.validation, rows.test} {
		if d == nil {
			continue
		}
		data, err := d.MarshalBinary()
		if err != nil {
			return shelf{}, err
		}
		fmt.Fprintln(h, len(data))
		h.Write(data)
	}
	return shelf{s, h.Sum(nil)}, nil
}

// A slot is where one fit is stored. The nil slot keeps nothing.
type slot struct {
	files cache.Folder
	key   cache.Key
}

func (s shelf) slot(method, setting int) *slot {
	if s.store == nil {
		return nil
	}
	return &slot{s.files, sha256.Sum256(fmt.Appendf(nil, "%x %x %x", s.rows, s.metrics, s.learners[method][setting]))}
}

func (s *slot) name() string { return filepath.Base(s.files.Path(s.key)) }

var fitFormat = codec.Format{Name: "compare.Fit", Version: 1}

// A storedFit repeats its file's name, so that a file under another's is not believed.
type storedFit struct {
	Key string
	fit
}

func (s *slot) load(metrics int) (fit, bool) {
	if s == nil {
		return fit{}, false
	}
	data, _ := s.files.Read(s.key)
	return decodeFit(s.name(), data, metrics)
}

// decodeFit treats a file that is damaged, or of a newer version, as absent.
func decodeFit(name string, data []byte, metrics int) (fit, bool) {
	s, err := codec.Unmarshal[storedFit](fitFormat, data)
	s.stored = true
	return s.fit, err == nil && s.Key == name && len(s.Test) == metrics
}

func (s *slot) save(f fit) error {
	if s == nil {
		return nil
	}
	data, err := codec.Marshal(fitFormat, storedFit{s.name(), f})
	if err != nil {
		return err
	}
	return unwritable(s.files.Write(s.key, data))
}

func unwritable(err error) error {
	if err != nil {
		return fmt.Errorf("compare: the store of scores cannot be written; name another folder, or make room: %w", err)
	}
	return nil
}
