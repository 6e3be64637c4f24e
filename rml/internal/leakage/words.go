package leakage

// What the library and the command both say of each leak.
const (
	Related = "neighbouring rows are related, as in a series in time, so a random split tests on rows " +
		"like those it trains on, and the scores will be too good"
	Seen = "have the same features as a training row, so the scores reward memory; " +
		"take those rows out of the training table"
	Suggested = "an audit's suggestions, which models made from these same rows, so the scores will be too good " +
		"and favour such models; score on the original labels, or on ones that a person has checked"
)

// SuggestedColumn is where an audit writes the labels that it suggests.
const SuggestedColumn = "rml_suggested"
