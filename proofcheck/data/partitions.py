"""The partitions of the robustness paper's Section 5 and Appendix H, and the cell in which each sample lies.

Floats place nearly every sample. One that is within their proven error of an edge is placed in exact arithmetic.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from proofcheck import limits
from proofcheck.data.nearest import nearest_centres
from proofcheck.data.numbers import plain
from proofcheck.data.tables import ROUNDING, Array, Floats, Progress, Span, Table, silently
from proofcheck.errors import InputError, Place

Cells: TypeAlias = NDArray[np.int64]

_WEIGHT_BITS = 20


class Partition(Protocol):
    """K cells, fixed before the sample is seen. Its `str` describes it."""

    @property
    def size(self) -> int: ...

    def cells(self, table: Table, progress: Progress = silently) -> Cells:
        """A number for each row, which two rows share exactly if they lie in one cell."""
        ...


@dataclass(frozen=True)
class Ruler:
    """[0, 1] cut at the multiples of `side`. A piece holds its lower end, and the last one holds 1 as well."""

    side: fmpq

    @property
    def pieces(self) -> int:
        return int((1 / self.side).ceil())

    def power(self, dimensions: int) -> int:
        if dimensions * (self.pieces - 1).bit_length() > limits.RATIONAL_BITS // 2:
            hint = "use a larger side, or a projection"
            raise InputError(f"K = {self.pieces}^{dimensions} has too many digits to work with", hint=hint)
        return int(fmpz(self.pieces) ** dimensions)

    def read(self, positions: Floats, error: float, sources: Array, position: Callable[[Array], fmpq]) -> Array:
        """The piece of each position, given to within `error`. `position` gives the exact one from its source."""
        scale, last = float(1 / self.side), self.pieces - 1
        steps = positions * scale
        slack = (error + 4 * ROUNDING) * scale
        lowest, highest = (
            np.clip(steps + shift, 0, last).astype(np.min_scalar_type(last)) for shift in (-slack, slack)
        )
        if (doubtful := lowest != highest).any():
            distinct, inverse = np.unique(sources[doubtful], axis=0, return_inverse=True)
            settled = [min(int((position(source) / self.side).floor()), last) for source in distinct]
            lowest[doubtful] = np.array(settled, lowest.dtype)[inverse.ravel()]
        return lowest


@dataclass(frozen=True)
class Grid:
    """Cubes in the space of the data."""

    span: Span
    ruler: Ruler
    dimensions: int

    def __str__(self) -> str:
        return f"a grid of side {plain(self.ruler.side)} of the range {self.span}"

    @property
    def size(self) -> int:
        return self.ruler.power(self.dimensions)

    def cells(self, table: Table, progress: Progress = silently) -> Cells:
        blur = self.span.blur(table.values.dtype)
        blocks = (table.values[rows] for rows in table.slices(progress, "placing"))
        return _numbered(self.ruler.read(self.span.positions(b), blur, b, self.span.position) for b in blocks)  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Projection:
    """Cubes in the space of a few weighted means of the coordinates. Each row of `weights` gives one mean."""

    span: Span
    ruler: Ruler
    weights: NDArray[np.int64]

    @classmethod
    def random(cls, span: Span, ruler: Ruler, shape: tuple[int, int], generator: np.random.Generator) -> Projection:
        """The paper draws each weight from [0, 1]. These are uniform on a fine grid there, so that means are exact."""
        return cls(span, ruler, generator.integers(1, 1 << _WEIGHT_BITS, shape, endpoint=True))

    def __str__(self) -> str:
        return f"a grid of side {plain(self.ruler.side)} on {len(self.weights)} random means of the range {self.span}"

    @property
    def size(self) -> int:
        return self.ruler.power(len(self.weights))

    def cells(self, table: Table, progress: Progress = silently) -> Cells:
        slices = table.slices(progress, "placing", table.columns + len(self.weights))
        return _numbered(self._pieces(table.values[rows]) for rows in slices)

    def _pieces(self, block: Array) -> Array:
        means = self.span.positions(block) @ self.weights.T / self.weights.sum(axis=1)
        error = self.span.blur(block.dtype) + (block.shape[1] + 4) * ROUNDING
        columns = [self.ruler.read(means[:, k], error, block, self._mean(w)) for k, w in enumerate(self.weights)]
        return np.stack(columns, axis=1)

    def _mean(self, weights: NDArray[np.int64]) -> Callable[[Array], fmpq]:
        def mean(row: Array) -> fmpq:
            terms = (self.span.position(value) * int(weights[row == value].sum()) for value in np.unique(row))
            return sum(terms, fmpq(0)) / int(weights.sum())

        return mean


@dataclass(frozen=True, eq=False)
class Clusters:
    """A cell for each unlabelled point: whatever is nearest to it. A tie goes to the first of them."""

    span: Span
    centres: Array

    def __str__(self) -> str:
        return f"the nearest of {len(self.centres):,} unlabelled points"

    @property
    def size(self) -> int:
        return len(self.centres)

    def cells(self, table: Table, progress: Progress = silently) -> Cells:
        return nearest_centres(table, self.centres, self.span, progress)


@dataclass(frozen=True)
class Labels:
    """The user's own partition. A row of whole numbers names a sample's cell."""

    size: int

    def __str__(self) -> str:
        return "the given labels"

    def cells(self, table: Table, progress: Progress = silently) -> Cells:
        if table.values.dtype.kind == "O":  # the bytes of such an array are addresses, so its entries are ranked
            ranks = np.unique(table.values, return_inverse=True)[1]
            table = Table(ranks.reshape(table.values.shape), table.name)
        cells = _numbered(self._labels(table, rows) for rows in table.slices(progress, "placing"))
        if (seen := int(cells.max()) + 1) > self.size:
            raise InputError(f"there are {seen:,} different labels, and only {self.size:,} cells", Place(table.name))
        return cells

    @staticmethod
    def _labels(table: Table, rows: slice) -> Array:
        block = table.values[rows]
        if block.dtype.kind != "f":
            return block
        bits = min(np.finfo(block.dtype).nmant + 1, 63)
        if len(faults := np.argwhere(~((block == np.floor(block)) & (abs(block) < 2.0**bits)))):
            row, column = map(int, faults[0])
            raise table.fault(
                rows.start + row, column, "is not a label", f"labels are whole, and as floats below 2^{bits}"
            )
        return block.astype(np.int64)


def _numbered(blocks: Iterable[Array]) -> Cells:
    """Equal rows get equal numbers, from 0 up. Rows are compared whole, and not by a hash, so no two cells merge."""
    numbers: dict[bytes, int] = {}
    found = []
    for block in blocks:
        rows = np.ascontiguousarray(block).view(f"V{block[0].nbytes}").ravel().tolist()
        found.append(np.array([numbers.setdefault(row, len(numbers)) for row in rows], np.int64))
    return np.concatenate(found)
