package external

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rml-notebooks/robustml/internal/proc"
)

// maxLine stops a program that prints without end before it takes all the memory.
const maxLine = 1 << 30

// oneThread is added to a program's environment. Fits already run side by side, and the sums of
// a numeric library depend on how many threads share them.
var oneThread = []string{
	"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "VECLIB_MAXIMUM_THREADS=1",
	"LOKY_MAX_CPU_COUNT=1",
}

// A process is a running program, which answers one request at a time.
type process struct {
	stdin  io.Writer
	stdout *bufio.Scanner
	stderr tail

	kill  func()
	ended chan struct{} // closed once it and its children are gone
	state string        // how it ended
}

func start(command []string) (*process, error) {
	group, err := proc.NewGroup()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background()) // it outlasts the request that starts it
	output, pipe := io.Pipe()
	p := &process{stdout: bufio.NewScanner(output), ended: make(chan struct{})}
	p.stdout.Buffer(nil, maxLine)
	p.kill = func() {
		cancel()
		_ = output.Close() // which cannot fail
	}
	cmd := group.Command(ctx, command[0], command[1:]...)
	cmd.Env = append(append(cmd.Environ(), oneThread...), "PYTHONHASHSEED=0")
	cmd.Stdout = pipe
	cmd.Stderr = &p.stderr
	p.stdin, err = cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		p.kill()
		group.Close()
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // its state says more
		group.Close()
		p.state = cmd.ProcessState.String()
		close(p.ended)
		_ = pipe.Close()
	}()
	return p, nil
}

// stop returns once the process is gone.
func (p *process) stop() {
	p.kill()
	<-p.ended
}

// exchange writes a request, if there is one, and reads the next line as a T, which errors call
// what. After an error the process is gone.
func exchange[T any](ctx context.Context, p *process, request []byte, what string, limit time.Duration) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	spare := context.AfterFunc(ctx, p.kill)
	_, _ = p.stdin.Write(request) // if it has ended, reading will say how
	answered := p.stdout.Scan()
	killed := !spare()

	var v T
	if answered && !killed && json.Unmarshal(p.stdout.Bytes(), &v) == nil {
		return v, nil
	}
	p.stop()
	var fault string
	switch {
	case killed:
		fault = fmt.Sprintf("it gave no %s in %v; raise the timeout, or see that it flushes each line", what, limit)
	case answered:
		fault = fmt.Sprintf("it printed %.100q where its %s was due (%v); "+
			"print one line of JSON, and all else to standard error",
			p.stdout.Bytes(), what, json.Unmarshal(p.stdout.Bytes(), &v))
	case p.stdout.Err() != nil:
		fault = fmt.Sprintf("its %s is over the limit of 1 GiB; fit a smaller model", what)
	default:
		fault = fmt.Sprintf("it ended (%s) before its %s", p.state, what)
	}
	return v, errors.New(fault + p.stderr.String())
}

// A tail keeps the end of what is written to it. It is read only once the writer has ended.
type tail struct{ text []byte }

func (t *tail) Write(b []byte) (int, error) {
	const kept = 1500 // enough for the end of a stack trace
	t.text = append(t.text, b...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(b), nil
}

func (t *tail) String() string {
	text := strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
	if text == "" {
		return ""
	}
	return ". Its standard error ends:\n" + text
}
