// Package svm fits support vector machines to two or more classes.
//
// [Learner] has the soft margin of Wu et al., Eq 30, and [Nu] is the ν-SVM of their
// Eq 35. Both solve the dual problem by sequential minimal optimisation, with the
// second-order choice of pairs of Fan, Chen and Lin (2005), shrinking, and a kernel
// cache of bounded size. Many classes get one machine for each pair.
//
// Numbers are standardised, categories are one-hot, and missing values are replaced
// by the training mean. A row's weight multiplies its loss.
package svm
