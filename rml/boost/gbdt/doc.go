// Package gbdt has gradient-boosted decision trees, for a label that is a number or has any
// number of classes, under any loss of package loss and any weighting of package weight.
//
// It is a histogram booster of the kind of LightGBM (Ke et al., 2017). Each feature is put
// into at most 255 bins. Each round grows a tree for each score, best leaf first, on the
// gradients g and hessians h of the loss. A leaf whose rows have the sums G and H takes the
// Newton step −G/(H + λ), and a split is judged by what it adds to Σ G²/(H + λ).
//
// # Losses that are not convex
//
// A robust loss has no curvature, or a negative one, just where it gives up on a row, and
// Newton's method would run away there. So a loss is treated as the plain one, with a weight
// on each row that gives it the same slope: that is iteratively reweighted least squares.
// A row's hessian is the plain loss's times that weight, or the absolute value of the loss's
// own if that is more, which keeps a tree from seeking out the rows that the loss has given up
// on. For cross-entropy and least squares, both are the true hessian.
//
// # Sums are exact
//
// Gradients and hessians are rounded to whole numbers, on a scale at which a tree's rows sum
// to about 2³⁰. Their sums then do not depend on the order of the rows or on the number of
// cores, and splits that tie do so exactly, so that the first feature wins.
package gbdt
