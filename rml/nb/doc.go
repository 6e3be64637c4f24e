// Package nb is what a notebook cell calls to show things and to keep them.
//
// [Show] displays a figure, a dataframe or any other value, and [Printf] a
// line of prose. [Must] and [Check] stop a cell on an error. [Context] connects
// long work to the interrupt button and to a progress bar. Each cell is a new
// process, so [Keep] carries a costly result from one to the next.
//
// The functions of this package return no errors: they fail the cell, by
// printing a message and ending the process. Outside the GoNB kernel, displays
// become plain text on standard output.
package nb
