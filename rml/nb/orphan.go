package nb

import (
	"os"
	"sync"
	"time"
)

// kernelProcess is the process that started the cell.
var kernelProcess = os.Getppid()

// endWithKernel makes the cell end once its kernel has gone. GoNB's client would wait for ever
// for the answer to a display, and hold up even an interrupt.
var endWithKernel = sync.OnceFunc(func() {
	go func() {
		for os.Getppid() == kernelProcess {
			time.Sleep(100 * time.Millisecond)
		}
		os.Exit(1) // Nobody is left to tell.
	}()
})
