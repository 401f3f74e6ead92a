"""Ordinary sympy as nodes. Sympy has already rewritten the expression, so it is taken as received."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp
from flint import fmpq
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom

from proofcheck.arithmetic.functions import FUNCTIONS
from proofcheck.errors import InputError
from proofcheck.language import nodes as n
from proofcheck.language.assumptions import check_assumptions, spelling
from proofcheck.language.nodes import Node
from proofcheck.language.problem import Hypothesis, Parameter
from proofcheck.language.terms import fresh_name, literal, relation
from proofcheck.language.text import line_text

__all__ = ["check_assumptions", "from_sympy", "line_text_from_sympy"]

_FUNCTIONS = {getattr(sp, entry.sympy): entry.name for entry in reversed(FUNCTIONS.values()) if entry.sympy}
_AS_TEXT = "write it as text, which sympy never sees"
_NAMED_SETS = {
    sp.S.Reals: n.REALS,
    sp.S.Integers: n.Range(n.Negate(n.INFINITY), n.INFINITY),
    sp.S.Naturals: n.Range(literal(1), n.INFINITY),
    sp.S.Naturals0: n.Range(literal(0), n.INFINITY),
    sp.S.EmptySet: n.Listing("set", ()),
}


def from_sympy(expr: Any) -> Node:
    """A sympy expression, one of our own nodes, an `int` or a `Fraction`. Text is never handed to sympy."""
    if isinstance(expr, Node):
        return expr
    if isinstance(expr, int | Fraction) and not isinstance(expr, bool):
        return literal(fmpq(expr.numerator, expr.denominator))
    if not isinstance(expr, sp.Basic | bool | float):
        raise InputError(f"a {type(expr).__name__} is not a sympy expression")
    return _Converter(_names(expr) if isinstance(expr, sp.Basic) else {}).node(expr)


def line_text_from_sympy(expr: Any) -> str:
    """A `given` line: `Contains(symbol, set)` declares the symbol, and any other condition is a hypothesis."""
    node = from_sympy(expr)
    if isinstance(node, n.Member) and isinstance(node.element, n.Name):
        return line_text(Parameter(node.element.name, node.domain))
    return line_text(Hypothesis(node))


def _names(expr: Any) -> dict[Any, str]:
    """A name for each symbol. Two symbols that sympy tells apart must not become one."""
    symbols = sorted(expr.atoms(sp.Symbol), key=lambda symbol: (symbol.is_Dummy, sp.default_sort_key(symbol)))
    names: dict[Any, str] = {}
    for symbol in symbols:
        name = spelling(symbol.name)
        if symbol.is_Dummy and symbol not in expr.free_symbols:
            name = fresh_name(name, {*names.values(), "e", "pi"})
        if name in names.values():
            raise InputError(f"two different symbols are both named `{name}`", None, "create each symbol once")
        if name == "pi" and expr.has(sp.pi):
            raise InputError("a symbol named `pi` stands beside the constant pi", None, "rename the symbol")
        names[symbol] = name
    return names


def _folded(operator: str, parts: Iterable[Node]) -> Node:
    kind = n.Logic if operator in ("and", "or") else n.Binary
    return reduce(lambda left, right: kind(operator, left, right), parts)


def _unsupported(expr: Any) -> InputError:
    return InputError(f"sympy's {type(expr).__name__} has no counterpart in a claim: `{expr}`", None, _AS_TEXT)


class _Converter:
    def __init__(self, names: dict[Any, str]) -> None:
        self.names = names

    def nodes(self, exprs: Iterable[Any]) -> tuple[Node, ...]:
        return tuple(map(self.node, exprs))

    def node(self, expr: Any) -> Node:
        match expr:
            case Node():
                return expr
            case bool() | BooleanAtom():
                hint = f"{_AS_TEXT}, or pass evaluate=False; for an equation write Eq(a, b), not a == b"
                raise InputError(f"sympy or Python has already reduced this condition to {expr}", None, hint)
            case float() | sp.Float():
                raise InputError(f"the float {expr} is not exact", None, "write Rational(1, 10) in place of 0.1")
            case sp.Rational():
                return literal(fmpq(int(expr.p), int(expr.q)))
            case sp.Symbol():
                return n.Name(self.names[expr])
            case sp.Idx() | sp.IndexedBase():
                return self.node(expr.label)
            case sp.UnevaluatedExpr():
                return self.node(expr.args[0])
            case sp.Indexed():
                return n.Index(self.node(expr.base), self.nodes(expr.indices))
            case sp.Tuple():
                return n.Listing("vector", self.nodes(expr))
            case sp.Add():
                return reduce(self._plus, expr.as_ordered_terms()[1:], self.node(expr.as_ordered_terms()[0]))
            case sp.Mul() | sp.Pow():
                return self._product(sp.Mul.make_args(expr))
            case sp.Piecewise():
                return self._piecewise(expr)
            case sp.Sum() | sp.Product() | sp.Integral():
                return self._with_limits(expr)
            case AppliedUndef():
                return self._applied(spelling(expr.func.__name__), self.nodes(expr.args))
            case sp.Set():
                return self._set(expr)
            case sp.Expr():
                return self._function(expr)
        return self._condition(expr)

    def _plus(self, total: Node, term: Any) -> Node:
        first, *rest = sp.Mul.make_args(term)
        if first.is_Rational and first.p < 0:
            return n.Binary("-", total, self._product((-first, *rest)))
        return n.Binary("+", total, self.node(term))

    def _product(self, factors: tuple[Any, ...]) -> Node:
        above: list[Node] = []
        below: list[Node] = []
        negative = False
        for factor in factors:
            if factor.is_Rational:
                negative ^= factor.p < 0
                above += [literal(abs(int(factor.p)))] * (abs(factor.p) != 1)
                below += [literal(int(factor.q))] * (factor.q != 1)
            elif not isinstance(factor, sp.Pow):
                above.append(self.node(factor))
            elif factor.exp.is_Rational and factor.exp.p < 0:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self._power(factor.base, factor.exp))
        first, *rest = above or [literal(1)]
        top = _folded("*", [n.Negate(first) if negative else first, *rest])
        return n.Binary("/", top, _folded("*", below)) if below else top

    def _power(self, base: Any, exponent: Any) -> Node:
        if exponent is sp.S.Half:
            return n.Call("sqrt", (self.node(base),))
        return self.node(base) if exponent is sp.S.One else n.Binary("^", self.node(base), self.node(exponent))

    def _function(self, expr: Any) -> Node:
        # Euler's number is written as a call, because a claim may declare the name `e`.
        constants = {sp.E: n.Call("exp", (literal(1),)), sp.pi: n.Constant("pi"), sp.oo: n.INFINITY}
        if constant := (constants | {-sp.oo: n.Negate(n.INFINITY)}).get(expr):
            return constant
        if expr.func in _FUNCTIONS:
            return n.Call(
                "log" if expr.func is sp.log and expr.args[1:] else _FUNCTIONS[expr.func], self.nodes(expr.args)
            )
        if isinstance(expr, sp.KroneckerDelta):
            return n.Call("ind", (n.Compare(("==",), self.nodes(expr.args[:2])),))
        raise _unsupported(expr)

    def _applied(self, name: str, arguments: tuple[Node, ...]) -> Node:
        over = tuple(argument for argument in arguments[1:] if isinstance(argument, n.Name))
        if name in ("P", "E") and len(over) == len(arguments) - 1:
            return n.Average(name, arguments[0], over)
        if name in ("simplex", "subsets", "counts"):
            return n.Family(name, arguments)
        return (n.Call if name in FUNCTIONS or name in ("ind", "size") else n.Apply)(name, arguments)

    def _piecewise(self, expr: Any) -> Node:
        *cases, (last, always) = expr.args
        if always is not sp.true:
            raise InputError(f"`{expr}` has no value outside its conditions", None, "end it with `(value, True)`")
        node = self.node(last)
        for value, condition in reversed(cases):
            node = n.Conditional(self.node(condition), self.node(value), node)
        return node

    def _with_limits(self, expr: Any) -> Node:
        node = self.node(expr.function)
        for index, *ends in expr.limits:
            variable = self.node(index)
            if len(ends) != 2 or not isinstance(variable, n.Name):
                raise InputError(f"`{expr}` needs a symbol and both of its limits", None, "give them as `(x, a, b)`")
            if isinstance(expr, sp.Integral):
                node = n.Integral(node, variable.name, *self.nodes(ends))
                continue
            if (ends[1] - ends[0] + 1).is_extended_negative or any(x.is_Rational and x.q != 1 for x in ends):
                message = f"the limits of `{expr}` are reversed or not whole, and sympy reads that unlike a paper"
                raise InputError(message, None, _AS_TEXT)
            clause = n.Clause(variable.name, n.Range(*self.nodes(ends)))
            node = n.Reduce("sum" if isinstance(expr, sp.Sum) else "prod", node, (clause,))
        return node

    def _condition(self, expr: Any) -> Node:
        match expr:
            case Relational():
                return relation(self.node(expr.lhs), expr.rel_op, self.node(expr.rhs))
            case sp.And() | sp.Or():
                # Sympy forgets the order. The shorter come first, so that `x > 0` still guards `log(x) < 1`.
                parts = sorted(expr.args, key=lambda part: sum(1 for _ in sp.preorder_traversal(part)))
                return _folded("and" if isinstance(expr, sp.And) else "or", self.nodes(parts))
            case sp.Not():
                return n.Not(self.node(expr.args[0]))
            case sp.Implies():
                return n.Logic("or", n.Not(self.node(expr.args[0])), self.node(expr.args[1]))
            case sp.Equivalent():
                return n.Compare(
                    ("==",) * len(expr.args[1:]), tuple(n.Call("ind", (x,)) for x in self.nodes(expr.args))
                )
            case sp.ITE():
                return n.Conditional(*self.nodes(expr.args))
            case sp.Contains():
                return n.Member(*self.nodes(expr.args))
        raise _unsupported(expr)

    def _set(self, expr: Any) -> Node:
        if named := _NAMED_SETS.get(expr):
            return named
        match expr:
            case sp.Interval():
                brackets = ("(" if expr.left_open else "[") + (")" if expr.right_open else "]")
                return n.Interval(brackets, *self.nodes((expr.start, expr.end)))
            case sp.Range() if expr.step == 1:
                return n.Range(*self.nodes((expr.start, expr.stop - 1)))
            case sp.FiniteSet():
                return n.Listing("set", self.nodes(expr.args))
            case sp.ProductSet() if len(set(expr.sets)) == 1:
                return n.Product(self.node(expr.sets[0]), (literal(len(expr.sets)),))
        raise _unsupported(expr)
