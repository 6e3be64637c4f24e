package external

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rml-notebooks/robustml/rml/internal/program"
)

const (
	startLimit  = time.Minute // enough to import a large library from a network's disk
	answerLimit = 10 * time.Minute
	// idleLimit is long beside the second or two that Python takes to start.
	idleLimit = 30 * time.Second
	// mostWarnings is how many of a program's are shown. They may differ only in a number.
	mostWarnings = 5
)

// A server is a process that has greeted us.
type server struct {
	*process
	weights bool
	source  source
	expiry  *time.Timer // runs while it is idle
}

// A pool holds the idle servers of one command.
type pool struct {
	mu     sync.Mutex
	idle   []*server
	warned []string
}

// pools has a *pool for each command, in each folder and environment.
var pools sync.Map

// ask has an idle process answer a request, or else a new one. It also returns that program's version.
func (l Learner) ask(ctx context.Context, q request) (_ answer, version string, err error) {
	line, err := json.Marshal(q)
	if err != nil {
		return answer{}, "", l.fail(fmt.Errorf("the parameters must suit JSON: %w", err))
	}
	if err := ctx.Err(); err != nil {
		return answer{}, "", err
	}
	folder, _ := os.Getwd() // a program can run in one that has been removed
	found, _ := pools.LoadOrStore(fmt.Sprintf("%q %q %q %q", l.Python, l.Command, folder, os.Environ()), new(pool))
	pool := found.(*pool)
	s := pool.take()
	if s == nil {
		s, err = l.serve(ctx)
		if err != nil {
			return answer{}, "", cmp.Or(ctx.Err(), l.fault(err))
		}
	}
	if !program.Use(ctx, program.Version{Name: l.name(), Hash: s.source.hash}) {
		pool.put(s)
		return answer{}, "", l.fault(errors.New("its code changed during the run; run again"))
	}
	if q.Weights != nil && !s.weights {
		pool.put(s)
		return answer{}, "", l.fail(errors.New(`the rows have weights, and its greeting lacks "weights": true; ` +
			"have it honour them and say so, or leave them out"))
	}
	a, err := exchange[answer](ctx, s.process, append(line, '\n'), "answer to "+q.Op, cmp.Or(l.Timeout, answerLimit))
	if err != nil {
		return a, "", cmp.Or(ctx.Err(), l.fault(err))
	}
	pool.put(s)
	for _, warning := range a.Warnings {
		pool.warn(ctx, l.name()+": "+warning)
	}
	if a.Error != "" {
		return a, "", l.fail(errors.New(a.Error))
	}
	return a, s.source.hash, nil
}

// serve starts the program, and reads its greeting.
func (l Learner) serve(ctx context.Context) (*server, error) {
	command, advice := l.Command, "check its path, and that it is executable"
	if l.Python != "" {
		command = l.pythonCommand()
		advice = "set RML_PYTHON to the path of a Python that has the estimator"
	}
	p, err := start(command)
	if err != nil {
		return nil, fmt.Errorf("it cannot start (%w); %s", err, advice)
	}
	g, err := exchange[greeting](ctx, p, nil, "greeting", cmp.Or(l.Timeout, startLimit))
	switch {
	case err != nil:
		return nil, err
	case g.Error != "":
		err = errors.New(g.Error)
	case g.Protocol > protocolVersion:
		err = fmt.Errorf("it speaks protocol %d, and this build only %d; update rml", g.Protocol, protocolVersion)
	case g.Protocol < 1:
		err = fmt.Errorf(`its first line names no protocol; begin with {"protocol": %d}`, protocolVersion)
	default:
		if l.Python == "" { // an interpreter goes by its version, since each node may have its own build
			g.Files = append(g.Files, codeIn(command)...)
		}
		return &server{process: p, weights: g.Weights, source: newSource(g.Version, g.Files)}, nil
	}
	p.stop()
	return nil, err
}

// take returns the server that was used last, or nil. It retires any whose code has been edited.
func (p *pool) take() *server {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 {
		s := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		if s.expiry.Stop() && !s.source.edited() {
			return s
		}
		s.stop()
	}
	return nil
}

func (p *pool) put(s *server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, s)
	s.expiry = time.AfterFunc(idleLimit, func() {
		s.stop()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.idle = slices.DeleteFunc(p.idle, func(other *server) bool { return other == s })
	})
}

// warn shows each warning once, and not for every fit.
func (p *pool) warn(ctx context.Context, warning string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.warned) < mostWarnings && !slices.Contains(p.warned, warning) {
		p.warned = append(p.warned, warning)
		program.Warn(ctx, warning)
	}
}
