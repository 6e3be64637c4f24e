package nb

import (
	"fmt"
	"image"
	"unicode/utf8"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/rml-notebooks/robustml/rml/claim"
	"github.com/rml-notebooks/robustml/rml/internal/tabular"
	"github.com/rml-notebooks/robustml/rml/nb/internal/pretty"
)

// A Figure is a picture that [Show] can display. If it also has the method
//
//	PDF() ([]byte, error)
//
// then its PDF is stored beside the picture, for use in a paper, unless that is
// larger than 256 kB.
type Figure interface {
	// PNG draws the picture at 192 dots per inch, twice a screen's resolution.
	PNG() ([]byte, error)
	// AltText describes the picture to a reader who cannot see it.
	AltText() string
}

// A Framer is a result that [Show] can display as a table.
type Framer interface {
	Frame() dataframe.DataFrame
}

// A laidOut value is a table that has its own layout.
type laidOut interface {
	fmt.Stringer
	Markdown() string
}

// Show displays any value, as the first of these that it is:
//
//   - a [Figure], as a picture;
//   - a [claim.Card];
//   - a value with the methods Markdown and String, such as a compare.Grid, as its Markdown;
//   - a dataframe, a series, a [Framer] or a gonum matrix or vector, as a table;
//   - a string, an error or a [fmt.Stringer], as its text;
//   - an [image.Image] or a plot of gonum/plot, as a picture;
//   - a map, a slice of structs, or slices of one length, as a table;
//   - anything else, much as it is written in Go, with numbers in full.
//
// Pointers are followed. Dataframes are laid out by the zero [Format], and whatever
// is too long loses a part and says so. A dataframe or a series that holds an error
// fails the cell.
func Show(v any) {
	value := pretty.Of(v)
	if value.IsNil() {
		showText(value.String())
		return
	}
	switch v := value.Pointer().(type) { // A pointer has all the methods.
	case Figure:
		showFigure(v)
	case *claim.Card:
		showCard(*v)
	case *dataframe.DataFrame:
		Format{}.Show(*v)
	case *series.Series:
		Format{}.Show(frameOf(*v))
	case laidOut:
		display(v.String(), bundle{protocol.MIMETextMarkdown: v.Markdown()}, nil)
	case Framer:
		Format{}.Show(v.Frame())
	case pretty.Matrix:
		showGrid(pretty.MatrixTable(v).Grid(roomy))
	default:
		showValue(value)
	}
}

// roomy is for the tables that no [Format] can enlarge. It has the limits of pandas.
var roomy = tabular.Limits{Digits: onScreen.Digits, Rows: 60, Columns: 20, Letters: onScreen.Letters}

func frameOf(s series.Series) dataframe.DataFrame {
	if s.Err != nil {
		return dataframe.DataFrame{Err: s.Err}
	}
	df := dataframe.New(s)
	if df.Err == nil {
		df.Err = df.SetNames(s.Name) // New replaces an empty heading with X0
	}
	return df
}

func showValue(v pretty.Value) {
	if text, ok := v.Text(); ok {
		showText(text)
	} else if picture, ok := drawn(v.Pointer()).(image.Image); ok && isViewable(picture) {
		showImage(picture)
	} else if table, ok := v.Table(); ok {
		showGrid(table.Grid(roomy))
	} else {
		showText(v.String())
	}
}

// mostLetters is the longest text that is shown whole. It is some 20 pages, and
// a browser crawls on much more.
const mostLetters = 50_000

func showText(text string) {
	if n := utf8.RuneCountInString(text); n > mostLetters {
		text = fmt.Sprintf("%s\nShowing %d of %d letters.", tabular.Shorten(text, mostLetters), mostLetters, n)
	}
	display(text, bundle{}, nil)
}
