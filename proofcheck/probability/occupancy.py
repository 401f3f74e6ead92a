"""The mean of a weighted number of occupied cells, and bounds on its tails, for cells that come in runs.

Two inequalities are used, and the smaller bound is kept. Moving one draw changes the number by at most the range of
the weights, with 0 among them, which gives McDiarmid's. And the indicators of occupied cells are negatively associated
(Dubhashi and Ranjan, 1998), so if the weights have one sign, Chernoff's bound holds as for independent ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from proofcheck.arithmetic import order
from proofcheck.arithmetic.real import Finite, Real, computed, total
from proofcheck.probability.sources import ball

_HALVINGS = 40


class Run(NamedTuple):
    """So many cells, each with this probability, which is not 0, and each adding `weight` once it is occupied."""

    cells: int
    probability: Finite
    weight: Finite


@dataclass(frozen=True)
class Occupancy:
    """The total weight of the cells that `n` draws occupy. No cell is in two runs, and no weight is 0."""

    n: int
    runs: Sequence[Run]

    def _seen(self) -> list[arb]:
        """The probability that a cell of each run is occupied."""
        return [arb(1) if x.probability == 1 else -(self.n * (-ball(x.probability)).log1p()).expm1() for x in self.runs]

    @cached_property
    def mean(self) -> Real:
        def enclose() -> arb:
            return sum((q * ball(x.weight) * x.cells for q, x in zip(self._seen(), self.runs, strict=True)), arb())

        return computed("occupancy", enclose)

    def _extreme(self, way: int) -> Any:
        """The weight that goes furthest this way, or 0, times `way`."""
        return order.maximum([0, *(x.weight * way for x in self.runs)])

    def can_reach(self, threshold: Finite, way: int) -> bool:
        """False if the number certainly stays short of the threshold, going up (`way` is 1) or down (-1)."""
        everything = total(x.weight * way * x.cells for x in self.runs if order.sign(x.weight) == way)
        return not any(order.holds(most, "<", threshold * way) for most in (everything, self._extreme(way) * self.n))

    def tail(self, threshold: Finite, way: int) -> arb:
        """A number no less than the probability of reaching the threshold, which lies that way from the mean."""
        if not self.can_reach(threshold, way):
            return arb(0)
        up, down = self._extreme(1), self._extreme(-1)
        exponents = [-2 * ((ball(threshold) - ball(self.mean)) / ball(up + down)) ** 2 / self.n]
        if up == 0 or down == 0:
            exponents.append(self._chernoff(ball(threshold), way, ball(up + down)))
        return min((x.exp().upper() for x in exponents if x.is_finite()), default=arb(1))

    def _chernoff(self, threshold: arb, way: int, largest: arb) -> arb:
        """The logarithm of the bound. Floats choose the rate; any rate of the right sign is valid."""
        seen, weights = self._seen(), [ball(x.weight) for x in self.runs]
        q, cells = np.array([float(x) for x in seen]), np.array([float(x.cells) for x in self.runs])
        w, wanted = np.array([float(x / largest) for x in weights]), float(threshold / largest)
        low, high = 0.0, 50.0
        with np.errstate(all="ignore"):
            for _ in range(_HALVINGS):
                tilted = q * np.exp(way * (middle := (low + high) / 2) * w)
                short = way * ((cells * w * tilted / (1 - q + tilted)).sum() - wanted) < 0
                low, high = (middle, high) if short else (low, middle)
        rate = way * arb(low) / largest.mid()
        logs = ((p * (rate * c).expm1()).log1p() * x.cells for p, c, x in zip(seen, weights, self.runs, strict=True))
        return sum(logs, -rate * threshold)
