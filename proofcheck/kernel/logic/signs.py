"""Sets of signs, as bits: what is known of a number without any search."""

from __future__ import annotations

from flint import fmpq

NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONNEGATIVE, NONPOSITIVE, NONZERO = NIL | POSITIVE, NEGATIVE | NIL, NEGATIVE | POSITIVE
UNKNOWN = NEGATIVE | NIL | POSITIVE


def only(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def of_number(x: fmpq) -> int:
    return POSITIVE if x > 0 else NEGATIVE if x < 0 else NIL


def opposite(a: int) -> int:
    return (a & NIL) | (a & NEGATIVE) << 2 | (a & POSITIVE) >> 2


def of_sum(a: int, b: int) -> int:
    if NIL in (a, b):
        return b if a == NIL else a
    return UNKNOWN if (a | b) & NONZERO == NONZERO else (a | b) & NONZERO | a & b & NIL


def of_product(a: int, b: int) -> int:
    return (a | b) & NIL | (b if a & POSITIVE else 0) | (opposite(b) if a & NEGATIVE else 0)


def of_size(a: int) -> int:
    return a & NIL | (POSITIVE if a & NONZERO else 0)


def of_power(a: int, exponent: fmpq) -> int:
    """The exponent is not 0."""
    return a if exponent.q == 1 and exponent.p % 2 else of_size(a)


def of_greater(a: int, b: int) -> int:
    """No sign below the least of either is possible."""
    return (a | b) & -max(a & -a, b & -b)
