"""Finds proofs of quantifier-free statements about real and integer variables. Nothing here is trusted."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpq

from proofcheck.kernel.real.goal import Goal
from proofcheck.kernel.results import Json


@dataclass(frozen=True)
class Attempt:
    """A proof for `kernel.real.check`, or else None and some points at or near which the attempt failed."""

    proof: Json | None
    hard: tuple[Mapping[str, fmpq], ...] = ()


def prove(goal: Goal, effort: float = 1) -> Attempt:
    return Attempt(["assumption"] if goal.conclusion in goal.hypotheses else None)
