"""A table of samples, the range in which its entries are declared to lie, and the walk through it in blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq
from numpy.typing import ArrayLike, NDArray

from proofcheck.data.layouts import LeftOut
from proofcheck.data.numbers import Quantity, exact, plain, rational
from proofcheck.errors import InputError, Place

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Progress: TypeAlias = Callable[[Iterable[Any], int, str], Iterable[Any]]  # items, their number, a word for the work

ROUNDING = 2.0**-52  # twice the relative error of one operation on doubles
BLOCK_ENTRIES = 1 << 19
_WIDEST = 10**100


def silently(items: Iterable[Any], _total: int, _description: str) -> Iterable[Any]:
    return items


def integers(numbers: list[int]) -> Array:
    """An array of a type that holds each of them exactly."""
    least, most = min(numbers, default=0), max(numbers, default=0)
    fitting = (kind for kind in (np.int64, np.uint64) if np.iinfo(kind).min <= least and most <= np.iinfo(kind).max)
    return np.array(numbers, next(fitting, object))


@dataclass(frozen=True, eq=False)
class Table:
    """One sample to a row. In a text file, row i is on line `lines[i]`, and column j is at `places[j]`."""

    values: Array
    name: str
    lines: Sequence[int] | None = None
    places: Sequence[int] | None = None
    left_out: LeftOut | None = None

    @classmethod
    def of(cls, data: ArrayLike, name: str, *, labels: bool = False) -> Table:
        """The first axis counts the samples. Any others are flattened, so an image becomes a row.

        Only `labels` may be whole numbers of more than 64 bits.
        """
        listed = isinstance(data, Sequence)
        if any(map(np.ma.is_masked, data if isinstance(data, Sequence) else [data])):
            raise InputError("some entries are masked", Place(name), "fill them in, or drop their rows")
        try:
            values = np.asarray(data)
        except ValueError:
            raise InputError("the rows are not all of one length", Place(name)) from None
        # numpy makes floats of a list like [2**63 - 1, 2**63], and so makes its entries equal.
        if values.dtype.kind == "O" or (
            listed and values.dtype.kind == "f" and (abs(values) >= np.float64(2**53)).any()
        ):
            entries = np.array(data, object)
            if all(isinstance(entry, int | np.integer) for entry in entries.flat):
                values = integers(list(map(int, entries.flat))).reshape(entries.shape)
                if values.dtype.kind == "O" and not labels:
                    raise InputError("the whole numbers do not fit in 64 bits", Place(name), "give them as floats")
            elif values.dtype.kind == "O":
                raise InputError("the entries must be integers or floats, not other objects", Place(name))
        if values.dtype.kind not in "biufO":
            raise InputError(f"the entries must be real numbers, not of type {values.dtype}", Place(name))
        if values.ndim == 0 or values.size == 0:
            raise InputError(f"there are no samples in an array of shape {values.shape}", Place(name))
        return cls(values.reshape(len(values), -1), name)

    @property
    def rows(self) -> int:
        return len(self.values)

    @property
    def columns(self) -> int:
        return int(self.values.shape[1])

    def fault(self, row: int, column: int, complaint: str, hint: str | None = None) -> InputError:
        """An error about one entry, whose row and column are counted as a spreadsheet counts them."""
        line = None if self.lines is None else self.lines[row]
        where = f"row {line or row + 1}, column {(self.places[column] if self.places else column) + 1}"
        return InputError(f"{where}: {self.values[row, column]!s} {complaint}", Place(self.name, line), hint)

    def slices(self, progress: Progress, description: str, width: int | None = None) -> Iterator[slice]:
        """Runs of rows, short enough that `width` numbers for each row take little memory."""
        step = max(1, BLOCK_ENTRIES // (width or self.columns))
        starts = range(0, self.rows, step)
        return (slice(start, min(start + step, self.rows)) for start in progress(starts, len(starts), description))


@dataclass(frozen=True)
class Span:
    """The closed interval in which the user states that every possible value lies."""

    low: fmpq
    high: fmpq

    @classmethod
    def of(cls, low: Quantity, high: Quantity, name: str = "range") -> Span:
        span = cls(rational(low, name), rational(high, name))
        if span.width <= 0:
            raise InputError(f"the upper end of {span} must be above the lower", Place(name))
        if span.reach > _WIDEST or span.width * _WIDEST < 1:
            raise InputError("the ends must be within 1e100 of 0, and at least 1e-100 apart", Place(name))
        return span

    def __str__(self) -> str:
        return f"[{plain(self.low)}, {plain(self.high)}]"

    @property
    def width(self) -> fmpq:
        return self.high - self.low

    @property
    def reach(self) -> fmpq:
        return max(abs(self.low), abs(self.high))

    def holds(self, entry: np.generic) -> bool:
        return bool(np.isfinite(entry)) and self.low <= exact(entry) <= self.high

    def check(self, table: Table, hint: str, progress: Progress = silently) -> None:
        """Refuse a table with any entry outside. Rescaling by its extremes would make a bound depend on the sample."""
        for rows in table.slices(progress, "checking"):
            block = table.values[rows]
            if self.holds(block.min()) and self.holds(block.max()):
                continue
            row = next(k for k, entries in enumerate(block) if not all(map(self.holds, (entries.min(), entries.max()))))
            column = next(k for k, entry in enumerate(block[row]) if not self.holds(entry))
            if np.isnan(block[row, column]):
                raise table.fault(rows.start + row, column, "is not a number", "fill in the value, or drop its row")
            raise table.fault(rows.start + row, column, f"is outside the range {self}", hint)

    def position(self, entry: np.generic) -> fmpq:
        """Exactly where an entry lies, from 0 at the lower end to 1 at the upper."""
        return (exact(entry) - self.low) / self.width

    def positions(self, block: Array) -> Floats:
        """The `position` of each entry, in [0, 1] and to within `blur`."""
        scaled = block.astype(np.float64)
        if self != UNIT:
            scaled -= float(self.low)
            scaled /= float(self.width)
            np.clip(scaled, 0, 1, out=scaled)
        return scaled

    def blur(self, dtype: np.dtype[Any]) -> float:
        """A bound on the error of `positions`.

        A float is within two steps of its own type of the decimal that it came from, and there follow five
        roundings of doubles: the entry, the lower end, the width, a subtraction and a division.
        """
        step, least = 0.0, 0.0
        if dtype.kind == "f":
            step, least = float(np.finfo(dtype).eps), float(np.finfo(dtype).smallest_subnormal)
        return ((2 * step + 6 * ROUNDING) * float(self.reach) + 2 * least) / float(self.width)


UNIT = Span(fmpq(0), fmpq(1))
