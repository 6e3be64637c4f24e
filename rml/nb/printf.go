package nb

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/rml-notebooks/robustml/rml/internal/markup"
)

// Printf displays a paragraph. The format is Markdown, with $ for math, and has
// the verbs of [fmt.Printf]. The arguments stay text whatever they hold, so keep
// them out of code spans and formulas, unless they are numbers or the verb is %T.
func Printf(format string, args ...any) {
	display(fmt.Sprintf(format, args...), bundle{protocol.MIMETextMarkdown: prose(format, args)}, nil)
}

// verb matches a verb of package fmt, with its flags, width, precision and indices.
var verb = regexp.MustCompile(`(?s)%[-+# 0-9.*\[\]]*.?`)

// prose is like [fmt.Sprintf], but escapes for Markdown what each verb prints.
func prose(format string, args []any) string {
	verbs := verb.FindAllString(format, -1)
	boundary := rand.Text() // No argument holds it.
	printed := strings.Split(fmt.Sprintf(strings.Join(verbs, boundary), args...), boundary)

	var b strings.Builder
	for i, literal := range verb.Split(format, -1) {
		b.WriteString(literal)
		if i == len(printed) {
			break
		}
		inCode := strings.Count(b.String(), "`")%2 == 1
		if inCode && i < len(verbs) && strings.HasSuffix(verbs[i], "T") {
			b.WriteString(printed[i])
		} else {
			b.WriteString(markup.Markdown(printed[i]))
		}
	}
	return b.String()
}
