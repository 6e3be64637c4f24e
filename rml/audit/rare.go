package audit

import (
	"fmt"
	"slices"
	"strings"
)

// rareClasses says which classes are too rare to judge. With a row's group held out, the
// rest of its class must have two groups, or one of ten rows.
func (r *Report) rareClasses() []bool {
	groups := r.data.Groups()
	sizes := make([]map[int]int, len(r.classes)) // by class, of its first three groups
	for i := range r.data.Len() {
		y, g := int(r.data.Label(i)), i
		if groups != nil {
			g = groups[i]
		}
		if sizes[y] == nil {
			sizes[y] = map[int]int{}
		}
		if len(sizes[y]) < 3 {
			sizes[y][g]++
		}
	}
	rare := make([]bool, len(sizes))
	for y, size := range sizes {
		rare[y] = len(size) < 2
		for _, rows := range size {
			rare[y] = rare[y] || len(size) == 2 && rows < 10
		}
	}
	return rare
}

func (r *Report) noteRare() {
	const shown = 10
	var names []string
	for _, row := range r.Rows {
		if row.Verdict == Rare {
			names = append(names, fmt.Sprintf("%.40q", r.Name(row.Label)))
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	if len(names) > 0 {
		r.notef("Classes with too few independent rows to judge are not flagged: %s.", strings.Join(names, ", "))
	}
}
