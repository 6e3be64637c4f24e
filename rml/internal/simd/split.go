package simd

// BestSplit is the inner loop of a histogram booster. Each word holds two sums of 32 bits: a
// gradient G in its high half, and a hessian H, which is not negative, in its low half. Split i
// has lefts[i] + extra on one side, and the rest of the total on the other. It is allowed if
// both sides have an H of at least least, which is positive.
//
// BestSplit returns the first allowed split with the greatest Σ G²/(H + penalty), or −1 if none
// scores above 0. Scores have single precision, and are the same to the bit on any processor.
func BestSplit(lefts []int64, extra, total int64, least int32, penalty float32) (at int) {
	const lanes = 8
	if useAVX2 && len(lefts) >= lanes {
		return bestSplitAVX2(lefts, extra, total, least, penalty)
	}
	score := func(side int64) float32 {
		g := float32(int32(side >> 32))
		return g * g / (float32(int32(side)) + penalty)
	}
	var top float32
	at = -1
	for i, left := range lefts {
		left += extra
		if min(int32(left), int32(total-left)) < least {
			continue
		}
		if s := score(left) + score(total-left); s > top {
			top = s
			at = i
		}
	}
	return at
}
