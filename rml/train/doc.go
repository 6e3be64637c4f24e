// Package train fits linear models and multilayer perceptrons by gradient descent.
//
// One loop serves both, for two classes, many classes and regression. Three parts
// plug into it, alone or together:
//
//   - a loss, from package loss: focal, bootstrapping, generalised cross-entropy;
//   - a weighting, from package weight: focal, self-paced, unified;
//   - an [Adversary], which moves each row to where the model does worst.
//
// A loss may see each row and keep state for it, as a loss.Rowwise does. [Learner.Peer]
// trains two networks in step, and [Learner.From] is a warm start.
//
// [Learner.Record] keeps each row's loss, weight and margin by epoch. [Refit] brings
// the weightings to learners that have no epochs.
//
// [CoTeaching], [Corrected], [Confident] and [ClassWeights] are the baselines that take more
// than a loss. Each cites its own paper.
//
// Other equations are those of Wu et al., "A Mathematical Foundation for Robust Machine
// Learning based on Bias-Variance Trade-off" (2021).
package train
