package notebooks_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/table"
)

// A note may advise any option of package table, so the reader must be able to set each.
func TestYourDataOffersEveryOption(t *testing.T) {
	var code strings.Builder
	for name, cells := range readBook(t) {
		for _, c := range cells {
			if strings.HasPrefix(name, "your-data") && c.Type == "code" {
				code.WriteString(c.text())
			}
		}
	}
	for _, options := range []reflect.Type{reflect.TypeFor[table.Options](), reflect.TypeFor[table.Roles]()} {
		for field := range options.Fields() {
			parameter := strings.ToLower(field.Name[:1]) + field.Name[1:]
			if field.Name == "Time" {
				parameter = "dated" // A constant named time would hide the package.
			}
			passed := regexp.MustCompile(field.Name + `: (\w+\((\w+, )?)?` + parameter + `\b`)
			unused := field.Name == "Weight" || field.Name == "Like" // An audit takes no weights, and reads one file.
			if !unused && !passed.MatchString(code.String()) {
				t.Errorf("no parameter %s sets %v.%s", parameter, options, field.Name)
			}
		}
	}
}
