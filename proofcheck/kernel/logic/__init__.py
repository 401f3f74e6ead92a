"""The trusted checker for sums, quantifiers, probabilities and proofs by steps."""
