package compare

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/fingerprint"
)

// DefaultStore returns a folder for [Options.Store], under RML_CACHE or else the
// user's cache folder. It may be deleted at any time.
func DefaultStore() (string, error) {
	if root := os.Getenv("RML_CACHE"); root != "" {
		return filepath.Join(root, "compared"), nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("compare: no cache folder; set RML_CACHE: %w", err)
	}
	return filepath.Join(cache, "robustml", "compared"), nil
}

// A store is a folder with a file for each fit, named by a hash of all that the fit
// depends on. Files are written in one step, so processes may share it without locks.
// The nil store keeps nothing.
type store struct {
	dir      string
	metrics  fingerprint.Sum
	learners [][]fingerprint.Sum // by method and setting
}

func openStore(ctx context.Context, p plan) (*store, error) {
	if p.Store == "" {
		return nil, nil
	}
	s, program := &store{dir: p.Store}, fingerprint.Running(ctx)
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
	return s, unwritable(os.MkdirAll(s.dir, 0o777))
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

// path returns the file of a fit, or "" if there is no store.
func (s shelf) path(method, setting int) string {
	if s.store == nil {
		return ""
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%x %x %x", s.rows, s.metrics, s.learners[method][setting]))
	return filepath.Join(s.dir, fmt.Sprintf("%x.fit", key))
}

var fitFormat = codec.Format{Name: "compare.Fit", Version: 1}

// A storedFit repeats its file's name, so that a file under another's is not believed.
type storedFit struct {
	Key string
	fit
}

// load treats a file that is damaged, or of a newer version, as absent.
func load(path string, metrics int) (fit, bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		return fit{}, false
	}
	s, err := codec.Unmarshal[storedFit](fitFormat, data)
	s.stored = true
	return s.fit, err == nil && s.Key == filepath.Base(path) && len(s.Test) == metrics
}

// save writes under another name and renames. It does not wait for the disk, which can
// take longer than a fit: the checksum catches a file that a power cut has damaged.
func save(path string, f fit) error {
	if path == "" {
		return nil
	}
	data, err := codec.Marshal(fitFormat, storedFit{filepath.Base(path), f})
	if err != nil {
		return err
	}
	draft := path + "." + rand.Text()
	if err = os.WriteFile(draft, data, 0o666); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have been made
	}
	return unwritable(err)
}

func unwritable(err error) error {
	if err != nil {
		return fmt.Errorf("compare: the Store cannot be written; name another folder, or make room: %w", err)
	}
	return nil
}
