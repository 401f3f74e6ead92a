"""Integrals and infinite sums at a point."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from proofcheck.arithmetic.real import Number
from proofcheck.errors import Undecided
from proofcheck.evaluate.values import Value
from proofcheck.language.nodes import Integral, Reduce

if TYPE_CHECKING:
    from proofcheck.evaluate.exact import Evaluator


def integral(evaluator: Evaluator, node: Integral, indices: Mapping[str, Value]) -> Number:
    raise Undecided("no method applies to this integral")


def series(evaluator: Evaluator, node: Reduce, indices: Mapping[str, Value]) -> Number:
    """A sum, one of whose clauses has an infinite domain."""
    raise Undecided("no method applies to this infinite sum")
