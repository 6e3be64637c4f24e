package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-zeromq/zmq4"
)

// TestMain lets this binary play a kernel that misbehaves on demand, in ways that
// the real one does only by chance.
func TestMain(m *testing.M) {
	if os.Getenv("FAKE_KERNEL") != "" {
		panic(serve(os.Args[1]))
	}
	os.Exit(m.Run())
}

func serve(connectionFile string) error {
	var connection struct{ IP, Key string }
	content, err := os.ReadFile(connectionFile)
	if err := errors.Join(err, json.Unmarshal(content, &connection)); err != nil {
		return err
	}
	s := session{key: connection.Key}
	shell, iopub := zmq4.NewRouter(context.Background()), zmq4.NewPub(context.Background())
	err = errors.Join(shell.Listen("ipc://"+connection.IP+"-1"), iopub.Listen("ipc://"+connection.IP+"-2"))
	for err == nil {
		var request zmq4.Msg
		if request, err = shell.Recv(); err != nil {
			break
		}
		identity, parent, code := request.Frames[0], request.Frames[3], string(request.Frames[6])
		send := func(socket zmq4.Socket, kind, content string) {
			parts := [][]byte{fmt.Appendf(nil, `{"msg_type": %q}`, kind), parent, []byte("{}"), []byte(content)}
			frames := append([][]byte{identity, []byte(delimiter), s.sign(parts)}, parts...)
			err = errors.Join(err, socket.SendMulti(zmq4.NewMsgFrom(frames...)))
		}
		if strings.Contains(code, "forge") {
			s.key = "another"
		}
		var head header
		err = json.Unmarshal(parent, &head)
		send(shell, strings.Replace(head.Type, "request", "reply", 1), `{"status": "ok"}`)
		send(iopub, "stream", `"after the reply"`)
		send(iopub, "status", `{"execution_state": "idle"}`)
		send(iopub, "stream", `"after idle"`)
	}
	return err
}

func startFake(t *testing.T) *Kernel {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	k, err := Start(t.Context(), []string{self}, ".", []string{"FAKE_KERNEL=1"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(k.Close)
	return k
}

func TestLateOutputGoesToItsOwnCell(t *testing.T) {
	k := startFake(t)
	var got [2]string
	for i := range got {
		err := k.Execute(t.Context(), "code", func(m Message) error {
			got[i] += string(m.Content)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := k.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	if want := `"after the reply""after idle"`; got != [2]string{want, want} {
		t.Errorf("the cells received %s", got)
	}
}

func TestWrongSignatureIsRefused(t *testing.T) {
	if err := startFake(t).Execute(t.Context(), "forge", nil); err == nil || !strings.Contains(err.Error(), "wrong signature") {
		t.Errorf("Execute = %v", err)
	}
}

func TestKernelThatCannotStart(t *testing.T) {
	_, err := Start(t.Context(), []string{"sh", "-c", "echo 'E1225 no gopls'; echo no compiler >&2; exit 7"}, ".", nil)
	if want := "starting the kernel: the kernel died (exit status 7)\nno compiler"; err == nil || err.Error() != want {
		t.Errorf("Start = %v, want %s", err, want)
	}
}
