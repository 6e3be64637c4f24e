// Package audit finds the wrong labels in a table, and tells them from the rows that
// are merely hard. There is no model to choose and nothing to clean first.
//
// Several unlike base models make out-of-fold predictions. The audit stacks them, and fits the
// stack together with a model of label noise by expectation-maximisation: a transition matrix for
// classes, and a mixture of residuals for numbers. A row's suspicion is the posterior probability
// that its label is wrong.
//
// The table alone gives only a [Range] for the share of wrong labels. Check some rows, in the order of
// [Report.ToSample] or [Report.ToReview], and pass them as [Options.Verified] to narrow it and to
// correct the suspicions. The method and its measurements are in docs/audit.md.
package audit
