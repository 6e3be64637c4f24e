package viz

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/compare"
)

func TestImportanceListsTheFirstFeaturesFromTheTop(t *testing.T) {
	r := &compare.Importance{Metric: "accuracy"}
	for i := range 27 {
		r.Features = append(r.Features, compare.Reliance{Feature: fmt.Sprint("f", 10+i), Loss: float64(25 - i), Deviation: 1})
	}
	s := record(t, Importance(r))
	s.checkTidy(t)
	if text := s.text(); !strings.Contains(text, "left out: 2") || strings.Contains(text, "f35") {
		t.Errorf("the text is %s", text)
	}
	if s.find("f10")[0].Min.Y <= s.find("f34")[0].Min.Y || len(s.drawn(Blue, false)) < 25 {
		t.Error("the most important is not at the top, or a feature has no whisker")
	}
	if _, err := Importance(nil).PNG(); err == nil || !strings.Contains(err.Error(), "no features") {
		t.Errorf("got the error %v", err)
	}
}
