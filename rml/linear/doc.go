// Package linear fits models that are linear in their terms: least squares and
// ridge regression, with [Ridge], and logistic regression, with [Logistic].
//
// The terms are the features, or with a Degree above 1 all their products up to
// that degree. Before any product is taken, numbers are standardised, categories
// are one-hot, and missing values are replaced by the training mean. The intercept
// is not penalised.
package linear
