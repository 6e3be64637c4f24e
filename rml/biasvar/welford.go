package biasvar

// The moments of n vectors f are their mean, and then their scatter Σ‖f − mean‖², in one
// slice. When the vectors are a row's predictions less its truth, they give Eq 4-6:
//
//	bias = ‖mean‖²   variance = scatter/n

// A welford is the update that joins the moments of n vectors with k more, whose mean lies
// at δ from theirs:
//
//	mean    += δ·k/(n+k)
//	scatter += ‖δ‖²·nk/(n+k) + the scatter of the k
//
// It is Welford's (1962) for k = 1, and otherwise that of Chan, Golub and LeVeque (1979).
// Unlike a sum of squares, it stays accurate far from zero.
type welford struct {
	share float64 // k/(n+k)
	gain  float64 // nk/(n+k)
}

func newWelford(n, k int) welford {
	share := float64(k) / float64(n+k)
	return welford{share, float64(n) * share}
}

// add takes the residual f − origin into the moments, and returns its squared length.
func (w welford) add(moments, f, origin []float64) (squaredError float64) {
	mean, origin := moments[:len(f)], origin[:len(f)]
	squaredDelta := 0.0
	for k := range f {
		residual := f[k] - origin[k]
		delta := residual - mean[k]
		mean[k] += w.share * delta
		squaredDelta += delta * delta
		squaredError += residual * residual
	}
	moments[len(f)] += w.gain * squaredDelta
	return squaredError
}

// addNumber is add for a single number, from an origin of zero.
func (w welford) addNumber(moments []float64, x float64) {
	delta := x - moments[0]
	moments[0] += w.share * delta
	moments[1] += w.gain * delta * delta
}

// merge takes in other moments. Zeros is as long as a mean, or longer.
func (w welford) merge(moments, other, zeros []float64) {
	scatter := len(other) - 1
	w.add(moments, other[:scatter], zeros)
	moments[scatter] += other[scatter]
}
