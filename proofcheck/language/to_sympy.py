"""Nodes as ordinary sympy, for the user's own algebra. Sympy rewrites what it builds, so no verdict passes this way.

What sympy has no class for becomes an undefined function of the same name: `P(event)`, `max(Lambda(i, a[i]), T)`.
Where such a function stands for a condition, it is set equal to 1.
"""

from __future__ import annotations

import operator
from itertools import islice
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofcheck.arithmetic.functions import FUNCTIONS
from proofcheck.language import nodes as n
from proofcheck.language.nodes import Node
from proofcheck.language.reader import Reader
from proofcheck.language.terms import substitute

_CONSTANTS = {"e": sp.E, "pi": sp.pi, "oo": sp.oo}
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
_OVER_TERMS = {"sum": sp.Add, "prod": sp.Mul, "max": sp.Max, "min": sp.Min, "all": sp.And, "any": sp.Or}
_WRITTEN_OUT = 100


def to_sympy(node: Node) -> Any:
    match node:
        case n.Numeral():
            return sp.Rational(int(node.value.numerator), int(node.value.denominator))
        case n.Name(name):
            return sp.Symbol(name)
        case n.Constant(name):
            return _CONSTANTS[name]
        case n.Negate(operand):
            return -to_sympy(operand)
        case n.Binary(sign, left, right):
            return _OPERATORS[sign](to_sympy(left), to_sympy(right))
        case n.Call(name, arguments):
            return _call(name, arguments)
        case n.Apply(name, arguments) | n.Family(name, arguments):
            return _named(name, *arguments)
        case n.Index(n.Name(name), indices):
            return sp.IndexedBase(name)[tuple(map(to_sympy, indices))]
        case n.Index(base, indices):
            return _named("entry", base, *indices)
        case n.Compare(signs, sides):
            values = list(map(to_sympy, sides))
            return sp.And(*map(_relation, values, signs, values[1:]))
        case n.Member(element, domain):
            members = to_sympy(domain)
            if isinstance(members, sp.Set):
                return sp.Contains(to_sympy(element), members)
            return sp.Eq(_named("member", element, domain), 1)
        case n.Not(operand):
            return sp.Not(_condition(operand))
        case n.Logic(word, left, right):
            return (sp.And if word == "and" else sp.Or)(_condition(left), _condition(right))
        case n.Conditional(condition, then, otherwise):
            branches = [to_sympy(then), to_sympy(otherwise)]
            if all(isinstance(branch, sp.Expr) for branch in branches):
                return sp.Piecewise((branches[0], _condition(condition)), (branches[1], True))
            if any(isinstance(branch, Boolean) and not branch.is_Symbol for branch in branches):
                return sp.ITE(*map(_condition, node.fields))
            return _named("cases", *node.fields)
        case n.Reduce():
            return _reduce(node)
        case n.Listing("runs", items):
            return _named("runs", *items)
        case n.Listing(name, items):
            return (sp.FiniteSet if name == "set" else sp.Tuple)(*map(to_sympy, items))
        case n.Average(name, body, over):
            return _named(name, body, *over)
        case n.Integral(body, name, low, high):
            return sp.Integral(to_sympy(body), (sp.Symbol(name), to_sympy(low), to_sympy(high)))
        case n.Range(low, high):
            return _range(to_sympy(low), to_sympy(high))
        case n.Interval(brackets, low, high):
            return sp.Interval(to_sympy(low), to_sympy(high), brackets[0] == "(", brackets[1] == ")")
        case n.Product(base, dimensions):
            return _named("vectors", base, *dimensions)
    raise TypeError(f"not a node of a statement: {type(node).__name__}")


def _named(name: str, *arguments: Node) -> Any:
    return sp.Function(name)(*map(to_sympy, arguments))


def _condition(node: Node) -> Any:
    value = to_sympy(node)
    return value if isinstance(value, Boolean) else sp.Eq(value, 1)


def _relation(left: Any, sign: str, right: Any) -> Any:
    """Sympy refuses to compare what it takes to be complex, and calls a symbol unequal to any set or vector."""
    comparable = all(
        isinstance(x, sp.Expr) and x is not sp.nan and x.is_extended_real is not False for x in (left, right)
    )
    return sp.Rel(left, right, sign, evaluate=comparable)


def _range(low: Any, high: Any) -> Any:
    if low == -sp.oo and high == sp.oo:
        return sp.S.Integers
    try:
        return sp.Range(sp.ceiling(low) if low.is_number else low, (sp.floor(high) if high.is_number else high) + 1)
    except (ValueError, TypeError):
        return sp.Function("range")(low, high)


def _call(name: str, arguments: tuple[Node, ...]) -> Any:
    if name == "ind":
        return sp.Piecewise((1, _condition(arguments[0])), (0, True))
    entry = FUNCTIONS.get(name)
    if entry and entry.sympy:
        return getattr(sp, entry.sympy)(*map(to_sympy, arguments))
    if entry and entry.equals:
        return to_sympy(substitute(Reader().unchecked(entry.equals), dict(zip("xy", arguments, strict=False))))
    return _named(name, *arguments)


def _reduce(node: n.Reduce) -> Any:
    name, (clause, *later) = node.operator, node.clauses
    if name == "count":
        return _reduce(n.Reduce("sum", n.Call("ind", (node.body,)), node.clauses))
    if name in ("sum", "prod", "all", "any") or (name in _OVER_TERMS and not later and not clause.condition):
        body = n.Reduce(name, node.body, tuple(later)) if later else node.body
        if clause.condition and name in ("all", "any"):
            guard = n.Not(clause.condition) if name == "all" else clause.condition
            body = n.Logic("or" if name == "all" else "and", guard, body)
        elif clause.condition:
            body = n.Conditional(clause.condition, body, n.Numeral("0" if name == "sum" else "1"))
        index, domain = sp.Symbol(clause.name), to_sympy(clause.domain)
        term = _condition(body) if name in ("all", "any") else to_sympy(body)
        if name in ("sum", "prod") and isinstance(clause.domain, n.Range):
            low, high = map(to_sympy, clause.domain.fields)
            low, high = sp.ceiling(low) if low.is_number else low, sp.floor(high) if high.is_number else high
            if (high - low).is_negative:  # sympy would run the sum backwards
                return _OVER_TERMS[name]()
            return (sp.Sum if name == "sum" else sp.Product)(term, (index, low, high))
        if members := _few_members(domain):
            return _OVER_TERMS[name](*(term.subs(index, member) for member in members))
    indices = tuple(dict.fromkeys(sp.Symbol(clause.name) for clause in node.clauses))
    parts = [sp.Lambda(indices, to_sympy(node.body)), *(to_sympy(clause.domain) for clause in node.clauses)]
    parts += [sp.Lambda(indices, to_sympy(clause.condition)) for clause in node.clauses if clause.condition]
    opaque = sp.Function(name)(*parts, *([to_sympy(node.default)] if node.default else []))
    return sp.Eq(opaque, 1) if name in ("all", "any") else opaque


def _few_members(domain: Any) -> list[Any]:
    """The members of a short set of fractions, over which a reduction is written out. Otherwise none."""
    if not isinstance(domain, sp.FiniteSet | sp.Range) or not all(x.is_Rational for x in domain.args):
        return []
    members = list(islice(domain, _WRITTEN_OUT + 1))
    return members if len(members) <= _WRITTEN_OUT else []
