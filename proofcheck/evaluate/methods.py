"""Chooses how to compute a `P` or `E`."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.arithmetic.real import Number
from proofcheck.evaluate.classes import classes, width
from proofcheck.evaluate.enumeration import Averaging, by_enumeration
from proofcheck.language.nodes import Average, Name
from proofcheck.probability.laws import Sample
from proofcheck.probability.orbits import Tallies


def average(task: Averaging) -> Number:
    """The exact value. The evaluator's `methods` gains the name of the method used."""
    for name, law in task.laws.items():
        if isinstance(law, Sample) and task.size > 8 and (found := classes(task, name, law)):
            places = [[row * width(law) + i for i in some] for row in range(law.rows or 1) for some in found.places]
            task.evaluator.methods.add("tallies")
            laws = {other: task.laws[other] for other in task.laws if other != name}
            outer = replace(task, laws={name: Tallies(law, places)})
            if laws:
                inner = replace(task, laws=laws)
                node = Average("E", task.node, (Name(name),))
                outer = replace(outer, node=node, body=lambda: average(inner))  # noqa: B023
            return by_enumeration(outer)
    task.evaluator.methods.add("enumeration")
    return by_enumeration(task)
