// Package data carries the real tables that the book uses. They are compiled
// into the program, so they load from any directory. README.md in this folder
// credits their creators and gives their terms.
package data

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/internal/trail"
)

// Each table is a variable of its own, so a program links only those it uses.
var (
	//go:embed breast-cancer.csv
	breastCancer string
	//go:embed concrete.csv
	concrete string
	//go:embed credit.csv
	credit string
	//go:embed diabetes.csv
	diabetes string
	//go:embed diamonds.csv
	diamonds string
	//go:embed digits.csv
	digits string
	//go:embed penguins.csv
	penguins string
	//go:embed wine.csv
	wine string
)

// BreastCancer returns 30 measurements of cell nuclei for each of 569 tumours.
// The column "label" is benign or malignant.
func BreastCancer() dataframe.DataFrame { return parse("breast-cancer", breastCancer) }

// Concrete returns the ingredients and age of 1,030 samples of concrete, some of
// them duplicates. The target is "compressive_strength".
func Concrete() dataframe.DataFrame { return parse("concrete", concrete) }

// Credit returns 4,454 loan applications, with categories, missing values and
// overlapping classes. The column "Status" is good or bad.
func Credit() dataframe.DataFrame { return parse("credit", credit) }

// Diabetes returns ten measurements for each of 442 patients. The column
// "target" measures how far the disease had advanced a year later.
func Diabetes() dataframe.DataFrame { return parse("diabetes", diabetes) }

// Diamonds returns 53,940 diamonds, with categories, duplicates and some real
// entry errors in x, y and z. The target is "price".
func Diamonds() dataframe.DataFrame { return parse("diamonds", diamonds) }

// Digits returns 1,797 handwritten digits of 8×8 pixels. The column "label" is
// the digit.
func Digits() dataframe.DataFrame { return parse("digits", digits) }

// Penguins returns 344 penguins, with categories and missing values. The column
// "species" has three classes.
func Penguins() dataframe.DataFrame { return parse("penguins", penguins) }

// Wine returns 13 chemical measurements for each of 178 wines. The column
// "label" is one of three cultivars.
func Wine() dataframe.DataFrame { return parse("wine", wine) }

func parse(name, csv string) dataframe.DataFrame {
	trail.Add(trail.Table, fmt.Sprintf("%s %x", name, sha256.Sum256([]byte(csv))))
	return dataframe.ReadCSV(strings.NewReader(csv), dataframe.NaNValues([]string{""}))
}

// A Table describes one of the tables.
type Table struct {
	Name     string
	Label    string // the column to predict
	Creators string
	Frame    func() dataframe.DataFrame // loads a fresh copy
}

// Tables lists every table, in order of name.
func Tables() []Table {
	return []Table{
		{"breast-cancer", "label", "Wolberg, Street and Mangasarian, 1995", BreastCancer},
		{"concrete", "compressive_strength", "Yeh; Kuhn and Johnson, 2013", Concrete},
		{"credit", "Status", "Belanche, through Sanchez", Credit},
		{"diabetes", "target", "Efron, Hastie, Johnstone and Tibshirani, 2004", Diabetes},
		{"diamonds", "price", "the authors of ggplot2, who name no source", Diamonds},
		{"digits", "label", "Alpaydin, 1998", Digits},
		{"penguins", "species", "Gorman, Palmer Station LTER; Horst, Hill and Gorman, 2020", Penguins},
		{"wine", "label", "Forina et al.", Wine},
	}
}

// Find returns the table of that name.
func Find(name string) (Table, error) {
	tables := Tables()
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	if i := slices.Index(names, name); i >= 0 {
		return tables[i], nil
	}
	return Table{}, fmt.Errorf("data: there is no table %q; choose from %s", name, strings.Join(names, ", "))
}
