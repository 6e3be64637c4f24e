package groupby

// Key gathers the items that have the same key. The groups are in order of first appearance,
// and each keeps the order of its items.
func Key[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		at, seen := places[k]
		if !seen {
			at = len(groups)
			places[k] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}
