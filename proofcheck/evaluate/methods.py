"""Chooses how to compute a `P` or `E`."""

from proofcheck.arithmetic.real import Number
from proofcheck.evaluate.enumeration import Averaging, by_enumeration


def average(task: Averaging) -> Number:
    """The exact value. The evaluator's `methods` gains the name of the method used."""
    task.evaluator.methods.add("enumeration")
    return by_enumeration(task)
