// Package loss holds losses as formulas, with no model in them.
//
// A loss for class probability estimation is a pair of [Partials]: what a guess u
// at the probability of the positive class costs when the label is positive, and
// when it is negative. It is proper if the true probability is the best guess.
//
// A [Proper] loss is strictly proper and differentiable. Such a loss also scores
// any real number z, through its link. [Log], [Square], [Matusita] and [Arctan] are
// built in, and [Partials.Proper] makes one from a pair of your own.
//
// An [Objective] is a loss that gradient descent can minimise, for any number of
// classes or for regression, as package train does: [CrossEntropy], [Focal],
// [Bootstrap], [Huber] and others, or your own from [OfProbability] or [OfResidual].
// For wrong labels there are [Generalised], [SymmetricCrossEntropy], [MeanAbsolute],
// [Unhinged] and [Savage], and the corrections [Forward] and [Backward].
//
// A [Rowwise] loss sees each row, the epoch and the model's probabilities, and may keep
// state, as [EarlyLearning] does. Write your own with [ByRow] or [Stateful], which return
// a loss for each row, such as a [Soft] label or a formula [OfProbabilities].
//
// Proper losses follow the notation of Mansour, Nock and Williamson, "Random
// Classification Noise does not defeat All Convex Potential Boosters Irrespective
// of Model Choice" (2023). A label y is 1 for the positive class and 0 for the
// negative, and y* = 2y − 1.
package loss
