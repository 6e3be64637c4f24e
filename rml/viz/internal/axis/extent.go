package axis

// margin is the room left beyond the data, in axis lengths.
const margin = 0.04

// Extent gathers the values that an axis must show. It ignores those that
// cannot be shown: NaN, infinities and, on a log scale, x ≤ 0.
type Extent struct {
	Log bool

	all, padded interval
	pinned      bool // a value sits at the low end of a log scale
}

type interval struct {
	lo, hi float64
	set    bool
}

func (i *interval) add(x float64) {
	if !i.set {
		*i = interval{x, x, true}
	}
	i.lo, i.hi = min(i.lo, x), max(i.hi, x)
}

// Add includes values, with a margin beyond them.
func (e *Extent) Add(values ...float64) {
	for _, x := range values {
		if e.shows(x) {
			e.all.add(x)
			e.padded.add(x)
		} else if Finite(x) {
			e.pinned = true
		}
	}
}

// AddEdge includes values at which the axis may end, such as the foot of a bar.
func (e *Extent) AddEdge(values ...float64) {
	for _, x := range values {
		if e.shows(x) {
			e.all.add(x)
		}
	}
}

// Merge includes everything that other holds.
func (e *Extent) Merge(other Extent) {
	if other.all.set {
		e.AddEdge(other.all.lo, other.all.hi)
	}
	if other.padded.set {
		e.Add(other.padded.lo, other.padded.hi)
	}
	e.pinned = e.pinned || other.pinned
}

func (e *Extent) shows(x float64) bool { return Finite(x) && (!e.Log || x > 0) }

// Range returns the least and greatest values, and whether there are any.
func (e *Extent) Range() (lo, hi float64, ok bool) { return e.all.lo, e.all.hi, e.all.set }

// Limits returns finite limits with lo < hi that include every value.
func (e *Extent) Limits() (lo, hi float64) {
	switch {
	case !e.all.set && e.Log:
		return 1, 10
	case !e.all.set:
		return 0, 1
	}
	s := Scale{Log: e.Log}
	lo, hi = s.Widen(e.all.lo, e.all.hi)
	if !e.padded.set {
		return lo, hi
	}
	below := margin
	if e.pinned {
		below *= 4 // Keep true values clear of the pinned ones.
	}
	from := s.Value(lo, hi, s.Normalize(lo, hi, e.padded.lo)-below)
	to := s.Value(lo, hi, s.Normalize(lo, hi, e.padded.hi)+margin)
	if e.padded.lo == e.all.lo {
		lo = min(lo, from)
	}
	if e.padded.hi == e.all.hi {
		hi = max(hi, to)
	}
	return lo, hi
}
