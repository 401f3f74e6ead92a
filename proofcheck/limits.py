"""The sizes past which input is refused or work is not started. docs/limits.md explains each."""

import sys

FILE_BYTES = 10_000_000
EXPRESSION_CHARACTERS = 100_000
NESTING = 500
LITERAL_DIGITS = 100_000
DIGITS = 10_000
ROWS = 100_000

RATIONAL_BITS = 1 << 24
PRECISION_BITS = 1 << 15
TERMS = 5_000_000
OUTCOMES = 2_000_000

# A walker spends several frames on each level of an expression.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 20 * NESTING))
