// Package jupyter starts a kernel and runs code in it over the Jupyter
// messaging protocol. Messages are signed, and travel through Unix sockets in
// a private folder, so nothing listens on the network.
package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/rml-notebooks/robustml/internal/proc"
)

// startLimit is how long a kernel may take to answer for the first time.
const startLimit = 2 * time.Minute

// With the ipc transport a "port" is the suffix of a socket's file name.
const (
	shellPort = iota + 1
	iopubPort
	stdinPort
	controlPort
	heartbeatPort
)

// A Kernel is a running kernel. Its methods must not be called concurrently.
type Kernel struct {
	session session
	group   *proc.Group
	shell   zmq4.Socket
	sockets []zmq4.Socket

	life     context.Context // Ends, with the cause, when the kernel can no longer be used.
	end      context.CancelCauseFunc
	exited   chan struct{}
	messages chan Message
	handlers map[string]Handler // By request.
}

// A Handler receives, in order, the messages that one piece of code causes.
type Handler func(Message) error

// Start runs argv, with a connection file as its last argument, in dir, and
// waits for it to answer. env is added to the environment. The caller must
// close the kernel.
func Start(ctx context.Context, argv []string, dir string, env []string) (*Kernel, error) {
	group, err := proc.NewGroup()
	if err != nil {
		return nil, err
	}
	return StartIn(ctx, group, argv, dir, env)
}

// StartIn is [Start] with a group that the caller has made, and whose folder is
// the kernel's TMPDIR. Closing the kernel, or failing to start it, closes the group.
func StartIn(ctx context.Context, group *proc.Group, argv []string, dir string, env []string) (*Kernel, error) {
	k := &Kernel{session: newSession(), group: group, messages: make(chan Message), handlers: map[string]Handler{}}
	k.life, k.end = context.WithCancelCause(context.Background())

	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("no answer within %v", startLimit))
	defer cancel()
	defer context.AfterFunc(ctx, func() { k.end(context.Cause(ctx)) })()
	err := k.launch(argv, dir, env)
	if err == nil {
		err = k.connect(ctx)
	}
	if err != nil {
		k.Close()
		return nil, fmt.Errorf("starting the kernel: %w", err)
	}
	return k, nil
}

func (k *Kernel) launch(argv []string, dir string, env []string) error {
	connection, err := json.Marshal(map[string]any{
		"transport": "ipc", "ip": filepath.Join(k.group.Dir, "socket"),
		"signature_scheme": "hmac-sha256", "key": k.session.key,
		"shell_port": shellPort, "iopub_port": iopubPort, "stdin_port": stdinPort,
		"control_port": controlPort, "hb_port": heartbeatPort,
	})
	if err != nil {
		return err
	}
	file := filepath.Join(k.group.Dir, "kernel-0.json")
	if err := os.WriteFile(file, connection, 0o600); err != nil {
		return err
	}
	cmd := k.group.Command(k.life, argv[0], append(slices.Clone(argv[1:]), file)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Env, env...)
	output := &tail{}
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Start(); err != nil {
		return err
	}
	k.exited = make(chan struct{})
	go func() {
		defer close(k.exited)
		_ = cmd.Wait() // The state below says how it ended.
		k.end(errors.New(strings.TrimSpace(fmt.Sprintf("the kernel died (%v)\n%s", cmd.ProcessState, output))))
	}()
	return nil
}

func (k *Kernel) connect(ctx context.Context) error {
	options := []zmq4.Option{
		zmq4.WithDialerRetry(10 * time.Millisecond), zmq4.WithDialerMaxRetries(-1),
		zmq4.WithLogger(log.New(io.Discard, "", 0)),
	}
	k.shell = zmq4.NewDealer(k.life, append(options, zmq4.WithID(zmq4.SocketIdentity(k.session.id)))...)
	iopub := zmq4.NewSub(k.life, options...)
	k.sockets = []zmq4.Socket{k.shell, iopub}
	address := func(port int) string { return fmt.Sprintf("ipc://%s/socket-%d", k.group.Dir, port) }
	if err := k.shell.Dial(address(shellPort)); err != nil {
		return k.explain(err)
	}
	if err := errors.Join(iopub.Dial(address(iopubPort)), iopub.SetOption(zmq4.OptionSubscribe, "")); err != nil {
		return k.explain(err)
	}
	go k.listen(iopub)
	go k.listen(k.shell)

	// What is published before the subscription takes hold is dropped, so ask
	// until an answer comes through.
	for wait := 200 * time.Millisecond; ; wait *= 2 {
		try, cancel := context.WithTimeout(ctx, wait)
		err := k.Flush(try)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return err
		}
	}
}

// listen passes a socket's messages to the request that is waiting.
func (k *Kernel) listen(socket zmq4.Socket) {
	for {
		raw, err := socket.Recv()
		if err != nil {
			k.end(k.explain(err))
			return
		}
		m, err := k.session.decode(raw.Frames)
		if err != nil {
			k.end(err)
			return
		}
		select {
		case k.messages <- m:
		case <-k.life.Done():
			return
		}
	}
}

// explain prefers the kernel's death, which is noticed a little later, to the
// socket error that it caused.
func (k *Kernel) explain(err error) error {
	select {
	case <-k.life.Done():
		return context.Cause(k.life)
	case <-time.After(5 * time.Second):
		return fmt.Errorf("the connection to the kernel broke: %w", err)
	}
}

// Execute runs code and waits until it has finished. A failure of the code is
// an [*Error]. After any other error the kernel can only be closed.
//
// A message that arrives late still goes to handle, during a later call.
func (k *Kernel) Execute(ctx context.Context, code string, handle Handler) error {
	content, err := json.Marshal(map[string]any{
		"code": code, "silent": false, "store_history": true,
		"user_expressions": struct{}{}, "allow_stdin": false, "stop_on_error": true,
	})
	if err != nil {
		return err
	}
	answer, err := k.request(ctx, "execute", content, handle)
	if err != nil {
		return err
	}
	var reply struct {
		Status string `json:"status"`
		Error
	}
	if err := json.Unmarshal(answer, &reply); err != nil {
		return fmt.Errorf("the kernel sent an unreadable reply: %w", err)
	}
	if reply.Status != "ok" {
		return &reply.Error
	}
	return nil
}

// Flush delivers every message that the kernel has published so far.
func (k *Kernel) Flush(ctx context.Context) error {
	_, err := k.request(ctx, "kernel_info", []byte("{}"), nil)
	return err
}

// request sends a request and returns its reply. Outputs and the reply come
// through different sockets, so it also waits for the kernel to be idle.
func (k *Kernel) request(ctx context.Context, kind string, content []byte, handle Handler) (json.RawMessage, error) {
	frames, id, err := k.session.encode(kind+"_request", content)
	if err != nil {
		return nil, err
	}
	k.handlers[id] = handle
	if err := k.shell.SendMulti(zmq4.NewMsgFrom(frames...)); err != nil {
		return nil, k.explain(err)
	}
	var reply json.RawMessage
	for idle := false; reply == nil || !idle; {
		var m Message
		select {
		case m = <-k.messages:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-k.life.Done():
			return nil, context.Cause(k.life)
		}
		switch handle := k.handlers[m.Parent]; {
		case m.Parent == id && m.Type == kind+"_reply":
			reply = m.Content
		case m.Parent == id && m.idle():
			idle = true
		case handle != nil:
			if err := handle(m); err != nil {
				return nil, err
			}
		}
	}
	return reply, nil
}

// Close ends the kernel and everything that it started, and removes its files.
func (k *Kernel) Close() {
	k.end(errors.New("the kernel is closed"))
	k.group.Close()
	if k.exited != nil {
		<-k.exited
	}
	for _, s := range k.sockets {
		_ = s.Close() // The other end is gone already.
	}
}

// An Error is the kernel's report that code failed.
type Error struct {
	Name      string   `json:"ename"`
	Value     string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

func (e *Error) Error() string { return e.Value }
