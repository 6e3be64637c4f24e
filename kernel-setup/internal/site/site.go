package site

import "errors"

// filesOf returns, by name, the files to write for a site with these pages.
func filesOf(pages []*Sheet) (map[string][]byte, error) {
	ledger := newLedger(pages)
	files := map[string][]byte{}
	var failures [3]error
	files[Index], failures[0] = indexFile(pages, ledger)
	files[ledgerPage], failures[1] = ledger.pageFile()
	files[ledgerData], failures[2] = ledger.dataFile()
	err := errors.Join(failures[:]...)
	for i, p := range pages {
		if p.Notebook != nil { // It is fresh.
			files[p.Name+".ipynb"] = p.Notebook
		}
		if p.body != "" && err == nil {
			files[p.Name+".html"], err = pageFile(pages, i, ledger)
		}
	}
	return files, err
}
