"""The operations that evaluate all of their operands and bind no index."""

from __future__ import annotations

import operator
from collections.abc import Callable

from proofcheck.arithmetic import elementary, real
from proofcheck.arithmetic.functions import FUNCTIONS
from proofcheck.evaluate import domains
from proofcheck.evaluate.reductions import REDUCTIONS, attempt, every, indicator, related
from proofcheck.evaluate.values import Domain, Value, entry, whole_number
from proofcheck.language import nodes as n
from proofcheck.language.nodes import Node

ARITHMETIC: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": elementary.divide,
    "^": elementary.power,
}


def strict_operation(node: Node) -> tuple[Callable[..., Value], tuple[Node, ...]]:
    """A node that evaluates all of its operands and binds nothing, as a function and those operands."""
    match node:
        case n.Negate(operand):
            return operator.neg, (operand,)
        case n.Binary(sign, left, right):
            return ARITHMETIC[sign], (left, right)
        case n.Call(name, arguments):
            return {"ind": indicator, "size": _size}.get(name) or FUNCTIONS[name].exact, arguments
        case n.Index(base, (*first, last)):
            return entry, (n.Index(base, tuple(first)) if first else base, last)
        case n.Compare((relation,), sides):
            return lambda a, b: related(a, relation, b), sides
        case n.Compare(relations, sides):
            return lambda *values: every(map(related, values, relations, values[1:])), sides
        case n.Member(element, domain):
            return lambda value, members: attempt(lambda: value in members), (element, domain)
        case n.Not(operand):
            return lambda truth: None if truth is None else not truth, (operand,)
        case n.Listing(name, items):
            return lambda *values: REDUCTIONS[name](values), items
        case n.Range(low, high):
            return domains.Integers.between, (low, high)
        case n.Interval(brackets, low, high):
            return lambda a, b: domains.Reals(a, b, brackets), (low, high)
        case n.Product(base, (length, *rest)):
            rows = n.Product(base, tuple(rest)) if rest else base
            return lambda members, k: domains.Vectors(members, whole_number(k, "a dimension")), (rows, length)
        case n.Family("subsets", arguments):
            return domains.Subsets, arguments
        case n.Family(name, arguments):
            family = domains.Simplex if name == "simplex" else domains.Counts
            return lambda *sizes: family(*(whole_number(k, f"a size of {name}") for k in sizes)), arguments
    raise TypeError(f"not a strict operation: {type(node).__name__}")


def _size(collection: Value) -> Value:
    if not isinstance(collection, Domain):
        return len(collection)
    return real.INFINITY if collection.size is None else collection.size
