package continuous

import "slices"

// OffMass returns the rows whose labels are not a point mass, if there is one and they can judge
// each other. No one scale suits both, since the point mass would make the rest look like errors.
// The groups are those of the table's rows, or nil.
func (c Labels) OffMass(groups []int) (rest Labels, mass float64, found bool) {
	mass, found = pointMass(c.Values)
	if !found {
		return c, 0, false
	}
	rest.Table = c.Table
	for at, y := range c.Values {
		if y != mass {
			rest.Rows = append(rest.Rows, c.Rows[at])
			rest.Values = append(rest.Values, y)
		}
	}
	if groups != nil && !slices.ContainsFunc(rest.Rows, func(i int) bool { return groups[i] != groups[rest.Rows[0]] }) {
		return c, 0, false
	}
	return rest, mass, true
}

// pointMass finds a value at which the labels have a point mass, as claims do on zero and readings on a
// limit of detection. It has a twentieth of the rows, and three times those of any other.
func pointMass(labels []float64) (mass float64, found bool) {
	counts := map[float64]int{}
	for _, y := range labels {
		counts[y]++
		if counts[y] > counts[mass] {
			mass = y
		}
	}
	n := counts[mass]
	delete(counts, mass)
	for _, others := range counts {
		if 3*others > n {
			return 0, false
		}
	}
	return mass, n >= max(10, len(labels)/20) && len(labels)-n >= 10 && len(counts) > 1
}
