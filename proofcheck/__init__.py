"""An exact-arithmetic checker for the inequalities of probability and learning theory."""
