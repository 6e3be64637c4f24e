// Package robustml carries the module's own sources, so that an installed
// kernel-setup can run the book and make workspaces with no checkout at hand.
// Nothing else should import it: the library is package
// [github.com/rml-notebooks/robustml/rml].
package robustml

import "embed"

// Sources holds the library, its tables, the book, the manual and kernel-setup.
//
// Folders of code come whole, less their hidden files, so a new package needs no
// line here. Readers keep files of their own in data/ and notebooks/, so there
// the patterns are narrow.
//
//go:embed go.mod go.sum embed.go README.md docs/*.md docs/*.png internal rml kernel-setup
//go:embed data/*.go data/README.md data/breast-cancer.csv data/concrete.csv data/credit.csv
//go:embed data/diabetes.csv data/diamonds.csv data/digits.csv data/penguins.csv data/wine.csv
//go:embed notebooks/start-here.ipynb notebooks/notation.ipynb notebooks/your-*.ipynb notebooks/paper/*.go
//go:embed notebooks/bias-variance/[0-9]*.ipynb notebooks/label-noise/[0-9]*.ipynb
//go:embed notebooks/appendix-wu/[0-9]*.ipynb notebooks/appendix-mnw/[0-9]*.ipynb
//go:embed notebooks/*.toml notebooks/index.md notebooks/references.bib
var Sources embed.FS
