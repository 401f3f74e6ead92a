"""Finds the proof of a claim, from nothing or from its steps and citations."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpq

from proofcheck.kernel.logic.scalar import scalar_goal
from proofcheck.kernel.results import Fact, Json
from proofcheck.language.problem import Problem
from proofcheck.prover import real


@dataclass(frozen=True)
class Attempt:
    """Evidence for `kernel.proofs.check_proof` and the facts that it uses, or else points for the search to try."""

    evidence: Json | None
    facts: tuple[Fact, ...] = ()
    hard: tuple[Mapping[str, fmpq], ...] = ()


def find_proof(problem: Problem, facts: tuple[Fact, ...] = (), effort: float = 1) -> Attempt:
    if (goal := scalar_goal(problem)) is None:
        return Attempt(None)
    attempt = real.prove(goal, effort)
    return Attempt(None, hard=attempt.hard) if attempt.proof is None else Attempt({"real": attempt.proof})
