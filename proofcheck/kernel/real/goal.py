"""What the real prover is asked."""

from __future__ import annotations

from dataclasses import dataclass

from proofcheck.language.nodes import Node


@dataclass(frozen=True)
class Goal:
    """At every point where all the hypotheses are defined and true, the conclusion is defined and true.

    A point gives each variable a finite real value, which is whole for those in `integers`. Ranges are hypotheses
    like any other. So `t == t` asks whether t has a value, and hypotheses that contradict each other prove anything.
    """

    variables: tuple[str, ...]
    integers: frozenset[str]
    hypotheses: tuple[Node, ...]
    conclusion: Node
