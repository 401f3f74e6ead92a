"""What the robustness theorems need to know of a trained model, under the names that their formulas use."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from flint import fmpq

from proofcheck.data.numbers import Quantity, exact, plain, rational, whole
from proofcheck.data.placement import Placement
from proofcheck.data.tables import ROUNDING, Array, Span, Table
from proofcheck.errors import InputError, Place
from proofcheck.evaluate.values import Value


@dataclass(frozen=True, eq=False)
class Model:
    """`losses` and `cell_bounds` have an entry for each row of the data. The rest cannot be read off a sample."""

    max_loss: Quantity = 1
    losses: Table | None = None
    epsilon: Quantity | None = None
    cell_bounds: Table | None = None
    unseen_bound: Quantity | None = None
    robust_count: int | None = None

    def __post_init__(self) -> None:
        needs = {"losses": "epsilon", "epsilon": "losses", "robust_count": "losses", "unseen_bound": "cell_bounds"}
        for given, needed in needs.items():
            if getattr(self, given) is not None and getattr(self, needed) is None:
                raise InputError(f"`{given}` is of no use without `{needed}`", hint=f"add --{needed.replace('_', '-')}")

    @property
    def span(self) -> Span:
        return Span.of(0, self.max_loss, "max_loss")

    def statistics(self, placement: Placement) -> dict[str, Value]:
        """Each is exact, or an upper bound that the formulas rise with."""
        most = self.span.high
        found: dict[str, Value] = {"B": most, "zeta": most}
        if self.cell_bounds is not None:
            bounds = _by_cell(np.maximum, self._column(self.cell_bounds, placement), placement)
            unseen = most if self.unseen_bound is None else _at_least_zero(self.unseen_bound, "unseen_bound")
            found["alpha"] = tuple(map(exact, bounds))
            found["alpha_unseen"] = min(unseen, most) if len(bounds) < placement.partition.size else 0
            found["sizes"] = tuple(placement.sizes.tolist())
        if self.losses is None or self.epsilon is None:
            return found
        losses = self._column(self.losses, placement)
        values, counts = np.unique(losses, return_counts=True)
        found["train"] = sum((exact(x) * int(k) for x, k in zip(values, counts, strict=True)), fmpq(0)) / len(losses)
        found["epsilon"] = epsilon = _at_least_zero(self.epsilon, "epsilon")
        robust = len(losses) if self.robust_count is None else whole(self.robust_count, "robust_count", 1, len(losses))
        self._check_robustness(losses, placement, epsilon, robust)
        if self.robust_count is not None:
            # Theorem 4 takes the largest mean loss of a cell for zeta, and no such mean is below 0.
            zeta = max(*found["alpha"], found["alpha_unseen"]) if "alpha" in found else most
            found |= {"n_hat": robust, "alpha_max": zeta, "zeta_hat": max(exact(values[-1]), zeta - exact(values[0]))}
        return found

    def _column(self, table: Table, placement: Placement) -> Array:
        if table.values.shape != (placement.table.rows, 1):
            message = f"it has {table.rows:,} rows and {table.columns:,} columns"
            hint = f"give one column, with a number for each of the {placement.table.rows:,} rows of the data"
            raise InputError(message, Place(table.name), hint)
        self.span.check(table, "state the largest loss that any point could have with --max-loss")
        return np.asarray(table.values[placement.rows, 0])

    def _check_robustness(self, losses: Array, placement: Placement, epsilon: fmpq, needed: int) -> None:
        """A sample cannot confirm epsilon, but two losses in one cell can refute it."""
        span, cells = self.span, placement.cells
        positions = span.positions(losses)
        above, below = (_by_cell(extreme, positions, placement)[cells] for extreme in (np.maximum, np.minimum))
        spreads = np.maximum(above - positions, positions - below)
        allowed = float(min(epsilon / span.width, fmpq(1))) + 2 * span.blur(losses.dtype) + 4 * ROUNDING
        if (robust := int(np.count_nonzero(spreads <= allowed))) < needed:
            worst = int(spreads.argmax())
            message = (
                f"the losses contradict epsilon = {plain(epsilon)}: only {robust:,} of {len(losses):,} samples are that"
                f" close to all others in their cell, and sample {placement.rows[worst] + 1:,}"
                f" is {spreads[worst] * float(span.width):.6g} from one"
            )
            raise InputError(message, hint="raise --epsilon, or give a --robust-count that the samples allow")


def _by_cell(extreme: np.ufunc, values: Array, placement: Placement) -> Array:
    """The largest or the least of the values in each cell."""
    starts = np.cumsum(placement.sizes) - placement.sizes
    return np.asarray(extreme.reduceat(values[np.argsort(placement.cells)], starts))


def _at_least_zero(value: Quantity, name: str) -> fmpq:
    if (number := rational(value, name)) < 0:
        raise InputError(f"must be 0 or more, not {plain(number)}", Place(name))
    return number
