// Package weight holds schemes that weigh rows by how well a model fits them.
//
// [Focal] favours hard rows, [SelfPaced] easy ones, and [Unified] moves from one to
// the other. [Func] and [Stateful] make a scheme from a formula of your own.
//
// A scheme plugs into train.Learner, or into train.Refit round any other learner. It
// also works alone: [FromLosses] and [FromProbabilities] turn a dataframe's column
// into weights.
//
// Equations are those of Wu et al., "A Mathematical Foundation for Robust Machine
// Learning based on Bias-Variance Trade-off" (2021).
package weight
