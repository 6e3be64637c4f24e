//go:build !unix

package proc

import (
	"context"
	"os/exec"
	"time"
)

// A Group is only a stand-in here, where there are no process groups. A program is killed
// when its context ends, but its children are not.
type Group struct{}

// NewGroup returns an empty group.
func NewGroup() (*Group, error) { return &Group{}, nil }

// Command prepares a program to run.
func (*Group) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Second // A child may hold the program's output open.
	return cmd
}

// Close does nothing.
func (*Group) Close() {}
