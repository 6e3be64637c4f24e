//go:build unix

package inputs

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// LastChange returns when a file, or the link to it, last changed. Unlike the time of
// modification, no copy or checkout can set it back.
func LastChange(path string) (time.Time, error) {
	var file, link unix.Stat_t
	err := cmp.Or(unix.Stat(path, &file), unix.Lstat(path, &link))
	times := []time.Time{time.Unix(file.Ctim.Unix()), time.Unix(link.Ctim.Unix())}
	return slices.MaxFunc(times, time.Time.Compare), err
}
