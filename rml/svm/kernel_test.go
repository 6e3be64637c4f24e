package svm

import (
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

func TestCacheDropsTheLeastRecentlyUsed(t *testing.T) {
	g := newGram(kernel{Gamma: 1}, simd.New(4, 1), &cache{pageSize: 4, mostPages: 3})
	for at, want := range []struct {
		column int
		filled bool
	}{{0, false}, {1, false}, {2, false}, {0, true}, {3, false}, {0, true}, {2, true}, {1, false}, {3, false}} {
		if _, filled := g.cache.fetch(g, want.column); filled != want.filled {
			t.Errorf("request %d, for column %d: filled is %v", at, want.column, filled)
		}
	}
}
