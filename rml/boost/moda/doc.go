// Package moda is ModaBoost, the booster of Mansour, Nock and Williamson, "Random
// Classification Noise does not defeat All Convex Potential Boosters Irrespective
// of Model Choice" (2023).
//
// It fits a partition-linear model, a [PLM], which is a sum of weak hypotheses that
// each speak only within a region:
//
//	H(x) = Σₜ [x ∈ Xₜ]·αₜ·hₜ(x)
//
// The loss is any [loss.Proper]. A [WeakLearner] supplies each hₜ, and an [Oracle]
// each Xₜ. The oracle decides what kind of model H is: [Linear], [Tree],
// [AlternatingTree], [Neighbours] or [BranchingProgram]. You can write your own of
// all three. For accuracy on a real table, start from [ForTables].
//
// The loop, in boost.go, is Algorithm 1 of the authors' poster. The poster only
// names the five architectures, so their oracles are a reconstruction.
package moda
