package build

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// openExecutable opens the running file, unless another has taken its name.
func openExecutable() (*os.File, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if changed(path).After(started) {
		return nil, errors.New("it was replaced after it started; run it again")
	}
	return os.Open(path)
}

// parent returns the name of the process that started this one, and when it began.
func parent() (name string, began time.Time) {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", os.Getppid())
	if err != nil {
		return "", time.Time{}
	}
	return unix.ByteSliceToString(p.Proc.P_comm[:]), time.Unix(p.Proc.P_starttime.Unix())
}
