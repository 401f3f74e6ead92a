"""Rationals, real numbers with rigorous enclosures, exact signs, and the table of functions."""
