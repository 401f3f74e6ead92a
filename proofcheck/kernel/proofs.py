"""Checks that some evidence proves a claim from the facts that support it."""

from __future__ import annotations

from proofcheck.kernel.logic.scalar import scalar_goal
from proofcheck.kernel.real.check import check
from proofcheck.kernel.results import Fact, Json, Rejected
from proofcheck.language.problem import Problem


def check_proof(problem: Problem, evidence: Json, facts: tuple[Fact, ...]) -> tuple[str, ...]:
    """The axioms that the evidence uses, if it shows the statement defined and true. The facts are taken as proved."""
    match evidence:
        case {"real": proof} if len(evidence) == 1 and (goal := scalar_goal(problem)):
            check(goal, proof)
            return ()
    raise Rejected("this is not a proof of this claim")
