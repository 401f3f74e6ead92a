"""Branch and bound, for a term that stays clear of 0 on a bounded box."""

from __future__ import annotations

from flint import fmpq

from proofcheck.arithmetic.intervals import LINE, Interval
from proofcheck.kernel.real import calculus, taylor
from proofcheck.kernel.real.context import NONNEGATIVE, NONPOSITIVE, Context
from proofcheck.kernel.real.rules import Sequent
from proofcheck.kernel.real.terms import Atom, Term, number
from proofcheck.prover.real import shapes
from proofcheck.prover.real.samples import to_float
from proofcheck.prover.real.search import FAILURES, Draft, Steps, Stuck
from proofcheck.prover.real.slopes import from_end

_DEEPEST = 130
_DEEPEST_PER_AXIS = 22


def bisect(draft: Draft) -> Steps:
    context, term = draft.context, draft.term
    unknowns = shapes.variables(term)
    constraints = [key for key in shapes.related(context, term) if key not in [x.term for x in unknowns]]
    constraints = [key for key in constraints if set(shapes.variables(key)) <= set(unknowns)]
    if not 0 < len(unknowns) <= 6 or any(None in context.range(x.term)[:2] for x in unknowns):
        raise Stuck
    slopes: dict[Atom, Term] = {}
    if unknowns[1:]:
        try:
            slopes = {x: calculus.derivative(context, term, x) for x in unknowns}
        except FAILURES:
            slopes = {}
    return draft.finish(_Bisection(draft, unknowns, constraints, slopes).prove)


class _Bisection:
    def __init__(self, draft: Draft, unknowns: list[Atom], constraints: list[Term], slopes: dict[Atom, Term]) -> None:
        self.draft, self.unknowns, self.constraints, self.slopes = draft, unknowns, constraints, slopes
        self.size = 6 + len(draft.term.text) / 12
        self.deepest = _DEEPEST_PER_AXIS * len(unknowns) if unknowns[1:] else _DEEPEST
        self.widths = {x: _width(draft.context.range(x.term)) or 1 for x in unknowns}

    def prove(self, goal: Sequent, level: int = 0) -> Steps:
        (term, signs), context, draft = goal.sign, goal.context, self.draft.at(goal)
        draft.search.spend(3 * self.size)
        if context.signs(term) <= signs:
            return [("evident",)]
        for key in self.constraints:
            if context.within(key, LINE).absurd:
                fact, _ = next(shapes.facts(context, [key]))
                _, draft.goal = draft.apply("have", fact, NONNEGATIVE)
                return [*draft.steps, ("evident",), ("evident",)]
        sides = {x: context.range(x.term) for x in self.unknowns}
        wide = [x for x in self.unknowns if sides[x].low != sides[x].high]
        if not wide:
            return draft.then("rewrite", {x: number(_middle(sides[x])) for x in sides}).finish()
        order = 2 if self.unknowns[1:] else min(6 + level // 2, 12)
        draft.search.spend(self.size * (1 + len(sides)) * (1 + order / 8))
        if (found := taylor.enclosure(context, term, order).signs) <= signs:
            return [("enclose", order)]
        if level >= self.deepest or (not found & signs and not self.constraints):
            draft.search.trouble.append({x: _middle(side) for x, side in sides.items()})
            raise Stuck
        if level % 3 == 0 and self._fails_at_centre(context, term, sides):
            raise Stuck
        rates = {x: context.range(slope) for x, slope in self.slopes.items() if x in wide}
        draft.search.spend(3 * self.size * len(rates))
        for x, rate in rates.items() if not self.constraints else ():
            if (rate.signs <= NONNEGATIVE or rate.signs <= NONPOSITIVE) and level >= 2 * len(sides):
                end = sides[x].low if rate.signs <= NONNEGATIVE else sides[x].high
                assert end is not None
                return from_end(draft, x, number(end))
        x = max(wide, key=lambda x: self._urgency(x, sides[x], rates.get(x), level))
        cut = x.term - number(_middle(sides[x]))
        return draft.close("cases", cut, NONPOSITIVE, by=lambda half: self.prove(half, level + 1))

    def _fails_at_centre(self, context: Context, term: Term, sides: dict[Atom, Interval]) -> bool:
        if self.constraints or not context.integers.isdisjoint(sides):
            return False
        centre = {x: _middle(side) for x, side in sides.items()}
        self.draft.search.spend(3 * self.size)
        if 1 in Context(bounds={x.term: Interval(c, c) for x, c in centre.items()}).signs(term):
            return False
        self.draft.search.trouble.append(centre)
        return True

    def _urgency(self, x: Atom, side: Interval, rate: Interval | None, level: int) -> float:
        """Mostly how much the term can change along a side, and at every third level how little it has been cut."""
        if rate is None or level % 3 == 2 or rate.low is None or rate.high is None:
            return _width(side) / self.widths[x]
        return _width(side) * _width(rate)


def _width(side: Interval) -> float:
    assert side.low is not None and side.high is not None
    return to_float(side.high - side.low)


def _middle(side: Interval) -> fmpq:
    """A short fraction near the middle."""
    assert side.low is not None and side.high is not None
    middle, width = (side.low + side.high) / 2, side.high - side.low
    if not width:
        return middle
    unit = fmpq(2) ** (width.p.bit_length() - width.q.bit_length() - 3)
    return (middle / unit).floor() * unit
