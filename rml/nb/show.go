package nb

import (
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/rml-notebooks/robustml/rml/claim"
	"github.com/rml-notebooks/robustml/rml/internal/markup"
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

// Show displays v as the first of these that it is: a [Figure], a dataframe,
// a [claim.Card], a [Framer], a [fmt.Stringer] or a string. Anything else fails
// the cell. Tables are laid out by the zero [Format].
func Show(v any) {
	p := reflect.ValueOf(v)
	if v == nil || p.Kind() == reflect.Pointer && p.IsNil() {
		fail(fmt.Errorf("nb.Show: there is nothing to show: the value is nil (%T)", v))
	}
	switch v := v.(type) {
	case Figure:
		showFigure(v)
	case dataframe.DataFrame:
		Format{}.Show(v)
	case *dataframe.DataFrame:
		Format{}.Show(*v)
	case claim.Card:
		showCard(v)
	case *claim.Card:
		showCard(*v)
	case Framer:
		Format{}.Show(v.Frame())
	case fmt.Stringer:
		display(v.String(), bundle{}, nil)
	case string:
		display(v, bundle{}, nil)
	default:
		fail(fmt.Errorf(`nb.Show: a value of type %T is not a figure, a table or text; `+
			`print it with nb.Printf("%%v", value)`, v))
	}
}

// Printf displays a paragraph. The format is Markdown, with $ for math, and has
// the verbs of [fmt.Printf]. The arguments stay text whatever they hold, so
// keep those that are not numbers out of code spans and formulas.
func Printf(format string, args ...any) {
	display(fmt.Sprintf(format, args...), bundle{protocol.MIMETextMarkdown: prose(format, args)}, nil)
}

func prose(format string, args []any) string {
	args = slices.Clone(args)
	for i, arg := range args {
		if _, ok := arg.(int); !ok { // an int may be the width of a %*d
			args[i] = escaped{arg}
		}
	}
	return fmt.Sprintf(format, args...)
}

// escaped formats its value as usual and then escapes it for Markdown.
type escaped struct{ value any }

func (e escaped) Format(w fmt.State, verb rune) {
	_, _ = io.WriteString(w, markup.Markdown(fmt.Sprintf(fmt.FormatString(w, verb), e.value))) // w is a buffer
}
