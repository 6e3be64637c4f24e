// Package audit finds the wrong labels in a table, and tells them from the rows that
// are merely hard. There is no model to choose and nothing to clean first.
//
// Several unlike families of models predict each row without having seen it. The audit
// then fits a blend of their opinions together with a model of how labels go wrong, and
// a row's suspicion is the chance, under that fit, that its label is wrong. The method
// and its measurements are in docs/audit.md.
package audit
