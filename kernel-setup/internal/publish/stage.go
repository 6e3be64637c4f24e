package publish

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

// stageFolder holds files on their way into a site. It lies inside the site,
// so that moving them is a matter of renaming.
const stageFolder = ".robustml-stage"

// A stage is a list of files that wait to be moved. It keeps its first error.
type stage struct {
	site  *Site
	names []string
	err   error
}

// begin makes the folder, in place of any that a killed render has left.
func (st *stage) begin() {
	st.clear()
	st.err = os.Mkdir(st.site.Path(stageFolder), 0o755)
}

// clear removes the folder. What it cannot remove, the next begin reports.
func (st *stage) clear() { _ = os.RemoveAll(st.site.Path(stageFolder)) }

func (st *stage) path(i int) string { return st.site.Path(stageFolder + "/" + strconv.Itoa(i)) }

func (st *stage) add(name string, content []byte) {
	if st.err != nil {
		return
	}
	f, err := os.Create(st.path(len(st.names)))
	if err == nil {
		_, err = f.Write(content)
		err = errors.Join(err, f.Sync(), f.Close()) // A full disk may show only now.
	}
	st.names, st.err = append(st.names, name), err
}

func (st *stage) addRecord(r record) {
	content, err := r.bytes()
	st.err = errors.Join(st.err, err)
	if st.err == nil {
		st.add(book.SiteRecord, content)
	}
}

// move puts the files from index i up to j in their places, in order.
func (st *stage) move(i, j int) error {
	for ; i < j; i++ {
		target := st.site.Path(st.names[i])
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.Rename(st.path(i), target); err != nil {
			return err
		}
	}
	return nil
}
