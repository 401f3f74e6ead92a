"""Guesses at a lemma after which linear programming would finish the proof."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product

from flint import fmpq

from proofcheck.kernel.logic.context import Context
from proofcheck.kernel.logic.rules import NOTHING, Derivation, derive
from proofcheck.kernel.logic.signs import NONNEGATIVE, POSITIVE, only
from proofcheck.kernel.logic.terms import (
    ONE,
    UNIT,
    ZERO,
    Term,
    above,
    at_least,
    bind,
    combination,
    linear,
    monomial,
    scaled,
    term,
)
from proofcheck.kernel.logic.terms import replace as substituted
from proofcheck.prover.logic import scalars, sums
from proofcheck.prover.logic.branch import Branch
from proofcheck.prover.logic.columns import Combiner
from proofcheck.prover.logic.inequalities import (
    Inequality,
    atoms,
    consequences,
    evident,
    is_indicator,
    is_inequality,
    parted,
    quotient,
    single,
    subterms,
)
from proofcheck.prover.logic.theory import halves

_PAIRS = 4
_EVENTS = 4


@dataclass(frozen=True)
class Lemma:
    """A conclusion, and either its derivation or a goal that yields it: itself, or each of its terms over a domain.

    One that comes with its derivation restates the denied goal, and takes its place.
    An `unlikely` one deserves little work, and a `simpler` one as much as the goal.
    """

    conclusion: Term
    goal: Term | None = None
    domain: Term | None = None
    derivation: Derivation | None = None
    unlikely: bool = False
    simpler: bool = False
    first: Derivation | None = None  # a step to be taken beforehand

    @property
    def key(self) -> object:
        return "lemma", self.conclusion


def guesses(branch: Branch) -> Iterator[Lemma]:
    context = branch.context
    denied = [evident(context, fact, rounded=False) for fact in branch.focused if is_inequality(fact)]
    known = [evident(context, fact) for fact in branch.facts if is_inequality(fact) and fact not in branch.focus]
    for goal in (half for fact in denied for half in halves(context, fact)):
        yield from _turned(context, goal)
        yield from _events(branch, goal, known)
        yield from _resolved(context, goal, known)
        yield from _termwise(context, goal, known)
        yield from _restated(context, goal)


def _sums(p: Term) -> dict[Term, list[tuple[Term, Term, fmpq]]]:
    """For each domain, the monomials that have one sum over it: that sum, the other factors and the coefficient."""
    found: dict[Term, list[tuple[Term, Term, fmpq]]] = {}
    for m, c in p.pairs:
        candidates = sorted(
            (atom for atom, r in m.pairs if atom.head == "sum" and r == 1), key=lambda atom: atom.height
        )
        for domain, atom in {atom.args[0]: atom for atom in candidates}.items():
            found.setdefault(domain, []).append((atom, quotient(m, monomial({atom: fmpq(1)})), c))
    return found


def _opened(context: Context, p: Term, domain: Term) -> tuple[Term, Term]:
    """A polynomial as one sum over a domain and a remainder: the term of the sum, and the remainder."""
    inner, parts = context.inside(domain), _sums(p).get(domain, [])
    body = inner.number(Term("+", *(x for atom, rest, c in parts for x in (atom.at(inner.index) * rest, c))))
    return body, context.number(p - Term("+", *(x for atom, rest, c in parts for x in (atom * rest, c))))


def _summed(context: Context, domain: Term, body: Term, *, strict: bool = False) -> Lemma:
    relation = above if strict and domain.head == "law" else at_least
    total = bind("sum", domain, context.inside(domain).index, body)
    return Lemma(relation(total), relation(body), domain)


def _termwise(context: Context, denied: Inequality, known: list[Inequality]) -> Iterator[Lemma]:
    """The goal term by term. What stands outside the sums is shared out by weights whose total is known."""
    goal = scaled(denied.polynomial, -1)
    for domain in _sums(goal):
        body, rest = _opened(context, goal, domain)
        if domain.head == "law" or rest is ZERO:
            lemma = _summed(context, domain, body + rest, strict=not denied.strict)
            tail_bound = len(_sums(goal)[domain]) == 1 and rest.free and any(map(is_indicator, atoms(body)))
            if not tail_bound or not any(domain in _sums(fact.polynomial) for fact in known):
                yield replace(lemma, unlikely=bool(tail_bound))
            continue
        weights = [(ONE, context.number(bind("sum", domain, context.inside(domain).index, ONE)))]
        for fact in known:
            if fact.tight and len(fact.polynomial.pairs) == 2 and len(_sums(fact.polynomial).get(domain, ())) == 1:
                weight, total = _opened(context, fact.polynomial, domain)
                weights.insert(0, (weight, scaled(total, -1)))
        counts = bool(atoms(body)) and all(map(is_indicator, atoms(body)))  # a count is seldom bounded term by term
        yield from _by_induction(context, domain, body, rest) if len(weights) == 1 else ()
        for weight, total in weights:
            if len(total.pairs) == 1 and context.sign(total) in (1, POSITIVE):
                share = weight * total**-1
                linear_part = _tangent_term(context, domain, rest, share)
                lemma = _summed(context, domain, context.inside(domain).number(body + rest * share + linear_part))
                yield replace(lemma, unlikely=counts)
        yield replace(_summed(context, domain, body), unlikely=counts)


def _by_induction(context: Context, domain: Term, body: Term, rest: Term) -> Iterator[Lemma]:
    """If the rest is a function of the upper end: that each term is covered by the step which the rest takes there."""
    inner, (low, high) = context.inside(domain), domain.args
    plain = not rest.height and not any(t.head == "at" for t in subterms([body]))
    if plain and len(ends := atoms(high)) == 1 and ends[0] in rest.free:
        partial = bind(
            "sum",
            domain,
            inner.index,
            at_least(inner.index, low) * substituted(rest, ends[0], ends[0] - high + inner.index),
        )
        step = inner.number(body + partial.at(inner.index) - partial.at(inner.index - 1))
        yield replace(_summed(context, domain, step), first=("axiom", "telescoping", partial))


def _tangent_term(context: Context, domain: Term, rest: Term, share: Term) -> Term:
    """If the rest is a function of a sum, the terms of sum 0 that turn it into its tangent: Jensen's inequality."""
    index = context.inside(domain).index
    totals = [t for t in subterms([rest]) if t.head == "sum" and t.args[0] is domain]
    slopes = [(total, _derivative(rest, total)) for total in totals]
    return sum(((total.at(index) - total * share) * slope for total, slope in slopes), ZERO)


def _derivative(t: Term, x: Term) -> Term:
    """Where it is not known, 0. It only guides a guess."""
    if t is x or x not in subterms([t]):
        return ONE if t is x else ZERO
    match t.head:
        case "+":
            return sum((_derivative(m, x) * c for m, c in t.pairs), ZERO)
        case "*":
            return sum((quotient(t, monomial({a: fmpq(1)})) * _derivative(a, x) * r for a, r in t.pairs), ZERO)
        case "exp" | "ln":
            return (t if t.head == "exp" else t.args[0] ** -1) * _derivative(t.args[0], x)
    return ZERO


def _good_part(context: Context, p: Term, domain: Term) -> Term | None:
    """What p >= 0 bounds the mean of from below, at the scale of an indicator, and between 0 and 1 if it is one."""
    if not (parts := _sums(p).get(domain)) or any(rest is not parts[0][1] for _, rest, _ in parts):
        return None
    inner = context.inside(domain)
    scale = min(abs(c) for _, _, c in parts) * (1 if only(context.sign(parts[0][1]), NONNEGATIVE) else -1)
    body = inner.number(Term("+", *(x for atom, _, c in parts for x in (atom.at(inner.index), c / scale))))
    simplest = min(body.pairs, key=lambda pair: len(pair[0].pairs), default=(UNIT, 0))
    return inner.number(body + 1) if simplest[1] < 0 and all(map(is_indicator, atoms(body))) else body


def _events(branch: Branch, denied: Inequality, known: list[Inequality]) -> Iterator[Lemma]:
    """That the denied event and some of the likely ones never all happen, or the same of expectations."""
    context = branch.context
    for law in (domain for domain in _sums(denied.polynomial) if domain.head == "law"):
        if (own := _good_part(context, denied.polynomial, law)) is None:
            continue
        parts = [_good_part(context, half.polynomial, law) for fact in known for half in halves(context, fact)]
        events = all(map(is_indicator, atoms(own)))
        likely = [part for part in dict.fromkeys(parts) if part and all(map(is_indicator, atoms(part))) == events]
        failures = [-part + int(events) for part in likely] + (_unions(branch, law) if events else [])
        for count in (1, 2, 3):
            for some in combinations(failures[:_EVENTS], count):
                body = context.inside(law).number(sum(some, -own))
                if body is not ZERO:
                    yield _summed(context, law, body)


def _unions(branch: Branch, law: Term) -> list[Term]:
    """For each family of likely events, the number of those that fail."""
    context, found = branch.context, []
    for fact in branch.facts:
        if fact.head == "all" and (cells := fact.args[0]).head == "range":
            cell = context.inside(cells)
            for each in consequences(cell, fact.at(cell.index)):
                if (good := _good_part(cell, each.polynomial, law)) and all(map(is_indicator, atoms(good))):
                    family = bind("sum", law, cell.inside(law).index, bind("sum", cells, cell.index, -good + 1))
                    found.append(family.at(context.inside(law).index))
    return found


def _resolved(context: Context, denied: Inequality, known: list[Inequality]) -> Iterator[Lemma]:
    """The denied goal with a bound in it replaced by the sum or the expectation that it bounds."""
    found, own = [], _outside(denied.polynomial)
    for fact in (half for whole in known for half in halves(context, whole)):
        outside = _outside(fact.polynomial) if _sums(fact.polynomial).keys() & _sums(denied.polynomial).keys() else {}
        for (m, c), (n, d) in product(own.items(), outside.items()):
            factor = context.number(linear({quotient(m, n): -c / d}))
            if n is not UNIT and only(context.sign(factor), POSITIVE):
                left = _outside(combination([(denied.polynomial, 1), (context.times(factor, fact.polynomial), 1)]))
                if len(left) < len(own):
                    found.append((len(left), ("add", ONE, denied.derivation, factor, fact.derivation)))
    for _, derivation in sorted(found, key=lambda pair: pair[0])[:2]:
        yield _derived(context, derivation)


def _outside(p: Term) -> dict[Term, fmpq]:
    """The terms of a polynomial that have no sum."""
    return {m: c for m, c in p.pairs if not _sums(single(m))}


def _derived(context: Context, derivation: Derivation) -> Lemma:
    return Lemma(derive(context, derivation), derivation=derivation)


def _selections(t: Term) -> int:
    """How many of the sums in a term pick out the indices that meet an equation."""
    parts = [part for part in t.args if isinstance(part, Term)]
    picks = t.head == "sum" and any(atom.head == "eq" for atom in atoms(t.args[2]))
    return picks + sum(map(_selections, parts)) if t.height else 0


def _turned(context: Context, denied: Inequality) -> Iterator[Lemma]:
    """The denied goal with each sum over the parts of a partition as one sum over the whole, and with
    expectations outside sums."""
    p = denied.polynomial
    turned: list[object] = []
    for m, c in p.pairs:
        for atom in (atom for atom, r in m.pairs if atom.head == "sum" and r == 1):
            for equation in list(sums.exchanged(context, atom))[:1]:
                own = dict(equation.polynomial.pairs).get(monomial({atom: fmpq(1)}))
                averages = atom.args[0].head == "range" and any(
                    t.head == "sum" and t.args[0].head == "law" for t in atoms(atom.args[2])
                )
                if own and (averages or _selections(equation.polynomial) < 2 * _selections(atom)):
                    turned += [linear({quotient(m, monomial({atom: fmpq(1)})): -c / own}), equation.derivation]
            break
    if turned:
        yield _derived(context, ("add", ONE, denied.derivation, *turned))


def _restated(context: Context, denied: Inequality) -> Iterator[Lemma]:
    """The denied goal without a common factor, or after taking logarithms, squares or exponentials."""
    p = denied.polynomial
    shared, cofactor = context.content(p, positive=False)
    if denied.strict and shared and only(context.sign(factor := context.number(monomial(shared))), NONNEGATIVE):
        refuted = ("add", ONE, denied.derivation, factor, ("evident", at_least(0, cofactor)))
        yield replace(_derived(context, ("cases", above(cofactor), above(cofactor), NOTHING, refuted)), simpler=True)
    large = linear({m: c for m, c in p.pairs if c > 0})
    small = combination([(large, 1), (p, -1)])
    if (not denied.strict and len(p.pairs) != 2) or not only(context.sign(large) | context.sign(small), NONNEGATIVE):
        large = small = ZERO
    exponential = len(p.pairs) == 2 and any(atom.head == "exp" for atom in atoms(p))
    if exponential and context.sign(large) == context.sign(small) == POSITIVE:
        x = context.number(Term("ln", small) - Term("ln", large))
        for tangent in scalars.tangent(context, x):
            yield _derived(context, ("add", ONE, tangent.derivation, large**-1, denied.derivation))
    if (
        small is not ZERO
        and denied.strict
        and any(r.q == 2 and a.head != "exp" for m, _ in p.pairs for a, r in m.pairs)
    ):
        total = ("add", ONE, denied.derivation, term(2), ("evident", at_least(small)))
        yield _derived(context, ("multiply", denied.derivation, total))
    for m, c in p.pairs:
        logarithm, rest = parted(m, lambda atom: atom.head == "ln" and len(atom.free) > 0)
        if logarithm.args[1:] == (1,) and context.sign(rest) == POSITIVE:
            factor = context.number(linear({rest: abs(c)}) ** -1)
            for tangent in scalars.tangent(context, context.times(factor, p)):
                yield _derived(context, ("add", ONE, tangent.derivation, factor, denied.derivation))
            break


def comparisons(context: Context, combiner: Combiner, *, exponential: bool) -> Iterator[Lemma]:
    """That one monomial met by linear programming is at most another, where only logarithms or squares would tell."""

    def curved(m: Term) -> bool:
        return any(
            atom.head == "exp" if exponential else r.q > 1 and atom.head != "exp" and atom.free for atom, r in m.pairs
        )

    met = [
        (m, c)
        for (m, _), c in combiner.amounts.items()
        if m in combiner.site.studied and only(context.sign(m), NONNEGATIVE)
    ]
    own = {m for fact in combiner.start for m, _ in fact.polynomial.pairs}
    stated = set(subterms(combiner.site.conditions))

    def worth_comparing(m: Term, n: Term) -> bool:
        if m is n or not (curved(m) or curved(n)) or not {m, n} & own or _sums(single(m)) or _sums(single(n)):
            return False
        if {m, n} <= own and (len(own) == 2 or any(_sums(single(x)) for x in own)):
            return False
        return {*atoms(single(m)), *atoms(single(n))} <= stated

    pairs = [
        ((m in own, j + k), scaled(single(n), -d) - scaled(single(m), c))
        for j, (m, c) in enumerate(met)
        for k, (n, d) in enumerate(met)
        if c > 0 > d and worth_comparing(m, n)
    ]
    for _, difference in sorted(pairs, key=lambda pair: pair[0])[:_PAIRS]:
        yield Lemma(at_least(difference), at_least(difference))
