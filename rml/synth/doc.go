// Package synth makes data whose truth is known: generators of rows, and label
// noise for any data set.
//
// Each generator is an [rml.Generator], and a struct whose zero value works.
package synth
