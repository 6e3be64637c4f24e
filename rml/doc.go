// Package rml holds the types that the rest of the library shares: data sets,
// learners, models, ladders, splits and metrics. Learners and analyses live in
// the packages below it, and it imports none of them.
//
// # Dataframe in, dataframe out
//
// [FromFrame] turns a gota dataframe into a [Dataset]. A [Learner] fits a
// [Model] to it, and [PredictFrame] applies the model to a new dataframe.
// Imputation, encoding and scaling are learned from the training rows and
// travel with the model.
//
// # Ladders
//
// A [Ladder] is one fit read at every complexity: one deep tree gives every
// depth, one neighbour search every k. [LadderOf] makes a slower ladder from
// any family of learners.
//
// # Weights
//
// A weight is a number of copies. A row of weight 2 counts as that row twice,
// and a row of weight 0 as no row at all. Options that count rows, such as the
// k of nearest neighbours, count weight; so scale weights to a mean of 1, not
// a sum of 1, unless you mean to shrink the table.
//
// # Rows
//
// Rows count from 0, in results and in error messages.
package rml
