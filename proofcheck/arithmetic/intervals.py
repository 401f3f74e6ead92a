"""Intervals with two ends, each a fraction or infinite, and open or closed.

The contract is inclusion: a result holds every value that the operation takes on those members of its operands at
which it is defined. Unlike a ball, such an interval can be a half-line, and can touch 0 without passing it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpz

BITS = 160
_EXACT_BITS = 2048
_HUGE, _TINY = arb(2) ** _EXACT_BITS, arb(2) ** -_EXACT_BITS
_ZERO, _ONE = fmpq(0), fmpq(1)


class Interval(NamedTuple):
    """Never empty. An end that is None is infinite, and open."""

    low: fmpq | None
    high: fmpq | None
    low_open: bool = False
    high_open: bool = False

    @property
    def signs(self) -> frozenset[int]:
        low, high = self.low, self.high
        negative, positive = low is None or low.p < 0, high is None or high.p > 0
        zero = (negative or not (low or self.low_open)) and (positive or not (high or self.high_open))
        return _SIGNS[negative, zero, positive]

    def plus(self, other: Interval) -> Interval:
        low = None if self.low is None or other.low is None else self.low + other.low
        high = None if self.high is None or other.high is None else self.high + other.high
        return Interval(low, high, self.low_open or other.low_open, self.high_open or other.high_open)

    def affine(self, factor: fmpq, offset: fmpq = _ZERO) -> Interval:
        """The image under `factor*x + offset`, for a factor that is not 0."""
        low = None if self.low is None else self.low * factor + offset
        high = None if self.high is None else self.high * factor + offset
        if factor.p > 0:
            return Interval(low, high, self.low_open, self.high_open)
        return Interval(high, low, self.high_open, self.low_open)

    def negated(self) -> Interval:
        return self.affine(-_ONE)

    def meet(self, other: Interval) -> Interval | None:
        """The intersection, or None if it is empty."""
        left = self if _starts_later(self, other) else other
        right = self if _ends_sooner(self, other) else other
        low, high = left.low, right.high
        if low is not None and high is not None and (high <= low if left.low_open or right.high_open else high < low):
            return None
        return Interval(low, high, left.low_open, right.high_open)

    def hull(self, other: Interval) -> Interval:
        left = other if _starts_later(self, other) else self
        right = other if _ends_sooner(self, other) else self
        return Interval(left.low, right.high, left.low_open, right.high_open)

    def times(self, other: Interval) -> Interval:
        found = None
        for sign, size in self._sizes():
            for other_sign, other_size in other._sizes():
                part = _product(size, other_size)
                part = part if sign == other_sign else part.negated()
                found = found.hull(part) if found else part
        assert found is not None
        return found

    def power(self, exponent: int | fmpq) -> Interval:
        """For an exponent that is not 0, and is an `int` if it is whole."""
        found = None
        for sign, size in self._sizes():
            if (sign > 0 or isinstance(exponent, int)) and (exponent > 0 or size.high != 0):
                part = _positive_power(size if exponent > 0 else _reciprocal(size), abs(fmpq(exponent)))
                part = part.negated() if sign < 0 and int(exponent) % 2 else part
                found = found.hull(part) if found else part
        return found or NONNEGATIVE

    def ball(self) -> arb:
        """A ball around the interval, at the working precision in force."""
        return arb.nan() if self.low is None or self.high is None else arb(self.low).union(arb(self.high))

    def _sizes(self) -> list[tuple[int, Interval]]:
        """The parts on each side of 0, as their signs and absolute values."""
        if self.low is not None and self.low.p >= 0:
            return [(1, self)]
        if self.high is not None and self.high.p <= 0:
            return [(-1, self.negated())]
        below = Interval(_ZERO, None if self.low is None else -self.low, False, self.low_open)
        return [(-1, below), (1, Interval(_ZERO, self.high, False, self.high_open))]


_SIGNS = {
    (a, b, c): frozenset(sign for sign, there in ((-1, a), (0, b), (1, c)) if there)
    for a in (False, True)
    for b in (False, True)
    for c in (False, True)
}
LINE = Interval(None, None, True, True)
POSITIVE = Interval(_ZERO, None, True, True)
NONNEGATIVE = Interval(_ZERO, None, False, True)


def point(x: int | fmpq) -> Interval:
    return Interval(fmpq(x), fmpq(x))


def between(low: int, high: int) -> Interval:
    """An open interval."""
    return Interval(fmpq(low), fmpq(high), True, True)


def with_signs(signs: frozenset[int]) -> Interval:
    """The smallest interval that holds all numbers of these signs, of which there is at least one."""
    low, high = min(signs), max(signs)
    return Interval(None if low < 0 else _ZERO, None if high > 0 else _ZERO, low != 0, high != 0)


def _starts_later(a: Interval, b: Interval) -> bool:
    return b.low is None or (a.low is not None and (b.low <= a.low if a.low_open else b.low < a.low))


def _ends_sooner(a: Interval, b: Interval) -> bool:
    return b.high is None or (a.high is not None and (a.high <= b.high if a.high_open else a.high < b.high))


def _product(a: Interval, b: Interval) -> Interval:
    """Of two intervals that hold no negative number."""
    assert a.low is not None and b.low is not None
    if (a.high is not None and not a.high) or (b.high is not None and not b.high):
        return point(0)
    reaches_zero = not (a.low or a.low_open) or not (b.low or b.low_open)
    high = None if a.high is None or b.high is None else a.high * b.high
    return Interval(a.low * b.low, high, (a.low_open or b.low_open) and not reaches_zero, a.high_open or b.high_open)


def _reciprocal(x: Interval) -> Interval:
    """Of an interval that holds a positive number and no negative one."""
    return Interval(1 / x.high if x.high else _ZERO, 1 / x.low if x.low else None, x.high_open, x.low_open or not x.low)


def _positive_power(x: Interval, exponent: fmpq) -> Interval:
    def at(end: fmpq) -> Interval:
        if not end:
            return point(0)
        if end.height_bits() * max(exponent.p, exponent.q) <= _EXACT_BITS:
            degree = int(exponent.q)
            root = end if degree == 1 else fmpq(fmpz(end.p).root(degree), fmpz(end.q).root(degree))
            if degree == 1 or root**degree == end:
                return point(root ** int(exponent.p))
        return enclose(pow, end, exponent).meet(POSITIVE) or POSITIVE

    return x if exponent == 1 else _image(x, at, NONNEGATIVE)


def enclose(function: Callable[..., arb], *arguments: fmpq) -> Interval:
    """An interval around a finite value that Arb computes."""
    with ctx.workprec(BITS):
        return around(function(*map(arb, arguments)))


def around(ball: arb) -> Interval:
    """The ball as an interval. An end too large or too small to write out as a fraction is moved outward."""

    def below(end: arb) -> fmpq | None:
        if abs(end) < _TINY:
            return _ZERO if end >= 0 else -_TINY.fmpq()
        return end.fmpq() if abs(end) < _HUGE else _HUGE.fmpq() if end > 0 else None

    if not ball.is_finite():
        return LINE
    low, high = below(ball.lower()), below(-ball.upper())
    return Interval(low, None if high is None else -high, low is None, high is None)


def _image(x: Interval, at: Callable[[fmpq], Interval], values: Interval) -> Interval:
    """Under a strictly increasing function, all of whose values lie in `values`."""
    left, right = LINE if x.low is None else at(x.low), LINE if x.high is None else at(x.high)
    found = Interval(left.low, right.high, left.low_open or x.low_open, right.high_open or x.high_open)
    return found.meet(values) or values


def increasing(function: Callable[[arb], arb], values: Interval = LINE) -> Callable[[Interval], Interval]:
    """The interval form of a function that increases strictly on its domain, which is an interval.

    Outside the domain Arb gives NaN, which is read as no bound.
    """
    return lambda x: _image(x, lambda end: enclose(function, end), values)


def decreasing(function: Callable[[arb], arb], values: Interval = LINE) -> Callable[[Interval], Interval]:
    mirrored = increasing(lambda x: function(-x), values)
    return lambda x: mirrored(x.negated())


def wave(function: Callable[[arb], arb], peak: fmpq) -> Callable[[Interval], Interval]:
    """The interval form of sine or cosine, which is 1 at `peak*pi` and strictly monotone between its extremes."""
    values = Interval(-_ONE, _ONE)

    def image(x: Interval) -> Interval:
        if x.low is None or x.high is None:
            return values
        ends = [(enclose(function, x.low), x.low_open), (enclose(function, x.high), x.high_open)]
        first, second = (end._replace(low_open=True, high_open=True) if is_open else end for end, is_open in ends)
        found = first.hull(second)
        with ctx.workprec(BITS):
            left, right = ((arb(end) / arb.pi() - peak) / 2 for end in (x.low, x.high))
            for extreme, shift in ((1, 0), (-1, fmpq(1, 2))):
                if not (left + shift).ceil() > right + shift:
                    found = found.hull(point(extreme))
        return found.meet(values) or values

    return image


def absolute(x: Interval) -> Interval:
    return x.hull(x.negated()).meet(NONNEGATIVE) or NONNEGATIVE if 0 in x.signs else x._sizes()[0][1]


def maximum(x: Interval, y: Interval) -> Interval:
    left, right = x if _starts_later(x, y) else y, y if _ends_sooner(x, y) else x
    return Interval(left.low, right.high, left.low_open, right.high_open)


def floor(x: Interval) -> Interval:
    low = None if x.low is None else fmpq(x.low.floor())
    high = None if x.high is None else fmpq(x.high.ceil() - 1 if x.high_open else x.high.floor())
    return Interval(low, high, low is None, high is None)


def whole(x: Interval) -> Interval | None:
    """The smallest interval that holds the integers of `x`, or None if there are none."""
    return floor(x).meet(floor(x.negated()).negated())


def gamma(x: Interval) -> Interval:
    """For positive arguments gamma is above 0.88, falls until 1.46 and rises from 1.47."""
    values = Interval(fmpq(88, 100), None, False, True)
    if not x.signs <= {1} or x.low is None:
        return LINE
    if x.low >= fmpq(147, 100):
        return increasing(arb.gamma, values)(x)
    if x.high is None or not x.low:
        return values
    ends = enclose(arb.gamma, x.low).hull(enclose(arb.gamma, x.high))
    return ends if x.high <= fmpq(146, 100) else ends.hull(point(fmpq(88, 100)))


def uppergamma(a: Interval, x: Interval) -> Interval:
    """For x >= 0 it is positive, and falls strictly as x grows."""
    if -1 in x.signs:
        return LINE
    if a.low is None or a.high is None or max(abs(a.low), abs(a.high)) > 1000:
        return POSITIVE
    return decreasing(lambda end: end.gamma_upper(a.ball()), POSITIVE)(x)
