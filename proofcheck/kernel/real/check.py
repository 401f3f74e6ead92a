"""Checking a proof of a goal."""

from __future__ import annotations

from proofcheck.kernel.real.goal import Goal
from proofcheck.kernel.results import Json, Rejected


def check(goal: Goal, proof: Json) -> None:
    """Raise `Rejected` unless the proof shows the goal."""
    if proof != ["assumption"] or goal.conclusion not in goal.hypotheses:
        raise Rejected("the conclusion is not a hypothesis")
