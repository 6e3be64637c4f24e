package forest

import "math"

// bags decides which rows each tree sees. It deals out units: a row with its copies, or
// a whole group.
//
// The units are shuffled into a circle. A tree sees an arc of it, and the next tree's arc
// is moved along, until the circle has been gone round and is shuffled again. So every
// unit is left out about equally often, which independent draws would not ensure.
type bags struct {
	unitOf []int32 // by row
	units  int
	size   int // of an arc
	seed   uint64
}

// newBags makes one unit of the rows that have the same key.
func newBags(keys []int, fraction float64, seed uint64) *bags {
	b, numbers := &bags{unitOf: make([]int32, len(keys)), seed: seed}, make(map[int]int32, len(keys))
	for row, key := range keys {
		if _, ok := numbers[key]; !ok {
			numbers[key] = int32(len(numbers))
		}
		b.unitOf[row] = numbers[key]
	}
	b.units, b.size = len(numbers), len(numbers)
	if fraction < 1 {
		b.size = max(1, min(int(math.Round(fraction*float64(b.units))), b.units-1))
	}
	return b
}

// step returns how far each arc is moved from the last.
func (b *bags) step() int { return max(1, min(b.size, b.units-b.size)) }

// leastTrees returns how many trees it takes to leave every unit out once.
func (b *bags) leastTrees() int { return (b.size-1)/b.step() + 2 }

// A bag is one worker's memory for drawing.
type bag struct {
	*bags
	lap          int
	places       []int32 // of each unit in the circle
	seen, unseen []int32
}

func (b *bags) newBag() *bag { return &bag{bags: b, lap: -1, places: make([]int32, b.units)} }

// draw returns the rows that a tree sees and those that it does not, both in order.
func (b *bag) draw(tree int) (seen, unseen []int32) {
	treesPerLap := (b.units-1)/b.step() + 1
	if lap := tree / treesPerLap; lap != b.lap {
		rng := stream(b.seed, "forest rows", lap)
		for unit := range b.places {
			other := rng.IntN(unit + 1)
			b.places[unit] = b.places[other]
			b.places[other] = int32(unit)
		}
		b.lap = lap
	}
	start := tree % treesPerLap * b.step()
	b.seen, b.unseen = b.seen[:0], b.unseen[:0]
	for row, unit := range b.unitOf {
		if (int(b.places[unit])+b.units-start)%b.units < b.size {
			b.seen = append(b.seen, int32(row))
		} else {
			b.unseen = append(b.unseen, int32(row))
		}
	}
	return b.seen, b.unseen
}
