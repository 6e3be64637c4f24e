package trail

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Opening is a function's opening of a file that was there.
type Opening struct{ Caller, Path string }

// Openings returns a function that lists what has been opened since the call.
// It reads the log that render's hook keeps in RML_WATCH, so elsewhere the list
// is empty. Each event is five fields that end in a zero byte.
func Openings() func() []Opening {
	path := os.Getenv("RML_WATCH")
	info, err := os.Stat(path)
	return func() (opened []Opening) {
		if err != nil {
			return nil
		}
		log, err := os.Open(path)
		if err != nil {
			return nil
		}
		defer log.Close() //nolint:errcheck // it is only read
		events, _ := since(log, info.Size())
		for f := range slices.Chunk(strings.Split(events, "\x00"), 5) {
			if len(f) == 5 && f[0] == "open" && f[4] != "" {
				if !filepath.IsAbs(f[3]) {
					f[3] = f[2] + "/" + f[3]
				}
				opened = append(opened, Opening{f[1], filepath.Clean(f[3])})
			}
		}
		return opened
	}
}

// since returns what a file holds from an offset on.
func since(f *os.File, offset int64) (string, error) {
	content, err := io.ReadAll(io.NewSectionReader(f, offset, 1<<62))
	return string(content), err
}
