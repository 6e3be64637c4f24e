package nb

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// A bundle holds one display in each of its formats.
type bundle = map[protocol.MIMEType]any

// computing counts the functions that [Keep] is running.
var computing atomic.Int32

// display adds an output to the cell. Plain is the same output as text.
func display(plain string, rich bundle, metadata map[string]any) {
	if computing.Load() > 0 {
		fail(errors.New("nb.Keep: the function shows something, which would vanish once its result is kept; " +
			"return it and show it afterwards"))
	}
	bar.clear()
	plain = strings.TrimSuffix(plain, "\n")
	if !gonbui.IsNotebook {
		fmt.Println(plain)
		return
	}
	rich[protocol.MIMETextPlain] = plain
	Check(send(&protocol.DisplayData{Data: rich, Metadata: metadata}))
}

// send returns once the kernel has published d. Without that wait, what is
// still in the pipe when the cell ends is lost.
func send(d *protocol.DisplayData) error {
	endWithKernel()
	gonbui.SendData(d)
	gonbui.Sync()
	if err := gonbui.Error(); err != nil {
		return fmt.Errorf("nb: cannot reach the kernel; restart it: %w", err)
	}
	return nil
}
