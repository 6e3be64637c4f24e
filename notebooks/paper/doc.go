// Package paper holds set-ups that only the book needs. It is not part of the
// library, and may change in any release. As in a cell, a function that returns no
// error fails the cell when it is misused.
package paper
