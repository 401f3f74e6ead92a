"""The second evaluator, on mpmath. It gives values to any precision and replays witnesses, but decides nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import mpmath as mp

from proofcheck import limits
from proofcheck.arithmetic.real import Number
from proofcheck.errors import InternalError, Undecided, Undefined, Unsettled
from proofcheck.evaluate.exact import Evaluator
from proofcheck.evaluate.precise.numbers import Imprecise, Rounded, from_flint, is_rational, rounded
from proofcheck.evaluate.precise.sets import Set
from proofcheck.evaluate.precise.walker import Walker
from proofcheck.evaluate.values import Point, Value
from proofcheck.language.nodes import Node
from proofcheck.language.problem import Scope
from proofcheck.language.text import to_text

__all__ = ["precise_value", "replay"]

_REPLAY_STEPS = 300_000
_REPLAY_BITS = 128
_REPLAY_DIGITS = 15
_SLACK = 1 << 10


def precise_value(scope: Scope, node: Node, point: Point, digits: int = 30, limit: int = limits.TERMS) -> Any:
    """The node's value to `digits` significant digits: an mpf, a bool, or a tuple for a vector or a finite set.

    Raises `Undefined` where there is no value, `TooLarge` past `limit` terms, and `Undecided` if none is found.
    """
    walker = Walker(scope, point, limit)
    for bits in _precisions(4 * digits + 32):
        with mp.workprec(bits), suppress(Imprecise):
            found = walker.value(node, {})
            value = _to_digits(walker, found, digits)
            if walker.heuristic and _contradicted(walker, node, found):
                raise Undecided("mpmath's quadrature or summation disagrees with the rigorous enclosure")
            return value
    raise Unsettled(f"the value could not be found to {digits} digits")


def replay(scope: Scope, node: Node, point: Point, exact_value: Value) -> str | None:
    """Recompute a side, whose exact value is a number, a truth, or the `Undefined` that was raised.

    A disagreement that more precision does not remove raises `InternalError`; if `quad` or `nsum` took part, it is
    returned as a warning instead. A point that mpmath cannot finish in about a second is passed over.
    """
    if not isinstance(exact_value, Number | Undefined):
        return None
    walker = Walker(scope, point, _REPLAY_STEPS)
    objection = None
    for bits in _precisions(_REPLAY_BITS):
        with mp.workprec(bits), suppress(Imprecise):
            try:
                found = walker.value(node, {})
            except Undefined as error:
                found = error
            except Undecided:
                break
            if not _differ(found, exact_value):
                if walker.heuristic or _accurate(found, _REPLAY_DIGITS) or bits > 16 * _REPLAY_BITS:
                    return None
                objection = None
                continue
            text = f"mpmath finds {_shown(found)} for `{to_text(node)}`, and FLINT {_shown(exact_value)}"
            if walker.heuristic:
                return f"{text}; mpmath's quadrature and summation are not rigorous, so FLINT's value stands"
            if objection:
                raise InternalError(text)
            objection, walker.work = text, 0
    return None


def _precisions(bits: int) -> Iterator[int]:
    most = max(limits.PRECISION_BITS, 4 * bits)
    while bits <= most:
        yield bits
        bits *= 2


def _accurate(x: Any, digits: int) -> bool:
    return not isinstance(x, Rounded) or bool(x.error * mp.mpf(10) ** (digits + 2) <= abs(x.value))


def _to_digits(walker: Walker, value: Any, digits: int) -> Any:
    if isinstance(value, bool):
        return value
    if isinstance(value, Set):
        members = [_to_digits(walker, member, digits) for member in walker.listing(value)]
        return tuple(sorted(members))
    if isinstance(value, tuple):
        return tuple(_to_digits(walker, entry, digits) for entry in value)
    if isinstance(value, float):
        return mp.mpf(value)
    if _accurate(value, digits):
        return rounded(value).value
    if walker.sign(value):
        raise Imprecise
    return mp.mpf(0)


def _contradicted(walker: Walker, node: Node, found: Any) -> bool:
    """`quad` can miss a peak and `nsum` can sum a divergent series, each without a word."""
    try:
        exact = Evaluator(walker.scope, walker.point).value(node)
        return isinstance(exact, Number) and _differ(found, exact)
    except Undecided:
        return False


def _differ(found: Any, exact: Number | Undefined) -> bool:
    """Whether the two values are certainly not the same. The exact one may be an interval."""
    if isinstance(found, Undefined) or isinstance(exact, Undefined):
        return isinstance(found, Undefined) != isinstance(exact, Undefined)
    try:
        other = from_flint(exact)
    except Undecided:
        return False
    if isinstance(found, float) or isinstance(other, float) or (is_rational(found) and is_rational(other)):
        return bool(found != other)
    a, b = rounded(found), rounded(other)
    return bool(abs(a.value - b.value) > _SLACK * a.error + b.error)


def _shown(value: Any) -> str:
    if isinstance(value, Undefined):
        return f"no value ({value})"
    if isinstance(value, bool):
        return str(value).lower()
    value = from_flint(value) if isinstance(value, Number) else value
    return str(value) if isinstance(value, float) else str(mp.nstr(rounded(value).value, 25))
