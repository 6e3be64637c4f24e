// Package external makes a learner of a program in any language, so that it can be swept and
// compared as the built-in ones are. For Python, naming an estimator is enough:
//
//	external.Learner{Python: "sklearn.svm.SVC(C=10)"}
//
// Any other program answers two requests, fit and predict, as lines of JSON on its standard
// input and output. The protocol is in docs/external.md.
//
// A process serves many fits, and there is one for each fit that runs at once. It is killed, with
// its children, when it has been idle for a while, when a request is cancelled, or when this
// program ends in any way. On Windows it must end by itself when its input does.
//
// Nothing that uses this package is kept by nb.Keep, a comparison's Store or render, since they
// cannot see all that a program depends on.
package external
