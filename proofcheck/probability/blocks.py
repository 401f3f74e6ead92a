"""The average of any function, from its values on blocks of outcomes.

Outcomes form a tree, with one level for each free count. The function is asked for its values on a bounded number
of leaves at a time. Along the last level the sum is taken by parts, so a weight is needed only where the value
changes; above it, each node's sum is multiplied by that node's own factor.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import prod
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpz

from proofcheck.probability.sources import Listed, Numbers, Urn, Values, Weight, product_cost

Array: TypeAlias = Any
Function: TypeAlias = Callable[[list[Array]], Values]  # from a column for each cell of an urn and each listed index

_REMEMBERED = 50_000


def _objects(values: Sequence[Weight]) -> Array:
    array = np.empty(len(values), dtype=object)
    array[:] = values
    return array


class _ListedLevel:
    def __init__(self, source: Listed, numbers: Numbers) -> None:
        weights = [numbers.of(weight) for weight in source.weights]
        self.start, self.closes = source.size - 1, False
        self._weights, self._sums = _objects(weights), _objects(list(accumulate(weights)))

    def factors(self, left: Array, k: Array) -> Array:
        return self._weights[k]

    def sums(self, left: Array, k: Array) -> Array:
        return self._sums[k]


class _CountLevel:
    """One count, k of the draws that are left. Its factor is C(left, k) a^k b^(left - k).

    `b` is the weight of the last cell if this level `closes` the urn, and is otherwise 1.
    """

    def __init__(self, urn: Urn, cell: int, numbers: Numbers) -> None:
        self.start, self.closes = urn.n if cell == 0 else None, cell == len(urn.weights) - 2
        self._a, self._b = numbers.of(urn.weights[cell]), numbers.of(urn.weights[-1] if self.closes else 1)
        self._n, self._numbers = urn.n, numbers
        self._known: dict[int, Weight] = {}
        self._row = -1
        self._anchors: dict[int, tuple[Weight, Weight]] = {}  # in that row, some factors with their partial sums

    def factors(self, left: Array, k: Array) -> Array:
        return self._looked_up(left, k, self._factors)

    def sums(self, left: Array, k: Array) -> Array:
        """The sums of the factors from 0 to k."""
        return self._looked_up(left, k, self._sums)

    def _looked_up(self, left: Array, k: Array, compute: Callable[[int, list[int]], Iterator[Weight]]) -> Array:
        distinct, places = np.unique(left * (self._n + 1) + k, return_inverse=True)
        codes, known = distinct.tolist(), self._known
        if len(known) > _REMEMBERED or self._n**2 > 50 * _REMEMBERED:
            known.clear()
        rows: dict[int, list[int]] = {}
        for code in codes:
            if code not in known:
                rows.setdefault(code // (self._n + 1), []).append(code % (self._n + 1))
        for row, counts in rows.items():
            known.update(zip([row * (self._n + 1) + count for count in counts], compute(row, counts), strict=True))
        return _objects([known[code] for code in codes])[places]

    def _factors(self, left: int, counts: list[int]) -> Iterator[Weight]:
        last, factor = -2, 0
        for k in counts:
            if k == last + 1:
                factor = self._numbers.quotient(factor * (self._a * (left - last)), self._b * k)
            else:
                factor = self._a**k * self._b ** (left - k) * int(fmpz.bin_uiui(left, k))
            last = k
            yield factor

    def _sums(self, left: int, counts: list[int]) -> Iterator[Weight]:
        """Each sum is reached from the nearest one known, in this row or the last, or from an end of the row."""
        a, b, quotient = self._a, self._b, self._numbers.quotient
        above = self._anchors if left == self._row + 1 else {}
        beside, last = [0, *sorted(above), left], None
        self._row, self._anchors = left, {}
        for wanted in counts:
            place = bisect_left(beside, wanted)
            k = min(beside[max(place - 1, 0) : place + 1], key=lambda k: abs(k - wanted))
            if last is not None and wanted - last <= abs(k - wanted) + 1:
                k, (factor, total) = last, self._anchors[last]
            elif k in above:
                factor, total = above[k]
                factor, total = quotient(factor * (b * left), left - k), total * (a + b) - factor * a
            else:
                factor, total = (b**left, b**left) if k == 0 else (a**left, (a + b) ** left)
            while k < wanted:
                factor, k = quotient(factor * (a * (left - k)), b * (k + 1)), k + 1
                total = total + factor
            while k > wanted:
                total = total - factor
                factor, k = quotient(factor * (b * k), a * (left - k + 1)), k - 1
            self._anchors[last := k] = (factor, total)
            yield total


@dataclass
class Blocks:
    """`share` is (i, m): only every m-th block is summed, from the i-th on, so that m such sums make the whole."""

    sources: Sequence[Urn | Listed]
    function: Function
    block: int
    share: tuple[int, int] = (0, 1)

    @property
    def size(self) -> int:
        return prod(source.size for source in self.sources)

    def cost(self, bits: int | None, flat: bool) -> float:
        """Of the summing alone, in balls if `bits` is None. A `flat` function seldom changes along a row."""
        last = self.sources[-1]
        length = last.size if isinstance(last, Listed) else 1 + last.n / (len(last.weights) - 1)
        weighted = self.size * (min(1, 3 / length) if flat else 1 + 1 / length)
        computed = min(weighted, last.n**2 / 2) if isinstance(last, Urn) else 0
        levels = sum(1 if isinstance(source, Listed) else len(source.weights) - 1 for source in self.sources)
        each, step = (0.08, 1.5) if bits is None else (product_cost(bits), 1 + bits / 5000)
        return 25 * levels + self.size * levels / 4000 + weighted * (0.02 + each) + computed * step

    def average(self, numbers: Numbers) -> Weight:
        self._numbers, self._blocks = numbers, 0
        self._levels: list[_ListedLevel | _CountLevel] = []
        denominator: Weight = 1
        for source in self.sources:
            if isinstance(source, Listed):
                self._levels.append(_ListedLevel(source, numbers))
            else:
                self._levels += [_CountLevel(source, cell, numbers) for cell in range(len(source.weights) - 1)]
            denominator *= numbers.of(source.scale) ** (source.n if isinstance(source, Urn) else 1)
        self._seen: set[Any] = set()
        _, sums = self._below(0, np.zeros(1, dtype=np.int64), [])
        if len(self._seen) == 1 and None not in self._seen and self.share == (0, 1):
            return fmpq(*self._seen.pop())
        return numbers.ratio(sums[0], denominator) if len(sums) else 0

    def _below(self, depth: int, left: Array, columns: list[Array]) -> tuple[Array, Array]:
        """The nodes of this depth under which the sum may not be 0, and those sums."""
        level, leaves = self._levels[depth], depth + 1 == len(self._levels)
        left = left if level.start is None else np.full(len(left), level.start)
        ends = np.cumsum(left + 1)
        # Fewer nodes are held at the upper levels, as all levels are held at once.
        room, first, found = self.block if depth + 4 > len(self._levels) else self.block // 8, 0, []
        while first < len(left):
            before = ends[first - 1] if first else 0
            stop = max(first + 1, int(np.searchsorted(ends, before + room, side="right")))
            rows, first = slice(first, stop), stop
            self._blocks += leaves
            if leaves and self._blocks % self.share[1] != self.share[0]:
                continue
            lengths, row_ends = left[rows] + 1, ends[rows] - before
            back = np.repeat(row_ends - 1, lengths) - np.arange(row_ends[-1])
            available = np.repeat(left[rows], lengths)
            k, rest = (available - back, back) if leaves else (back, available - back)
            longer = [*(np.repeat(column[rows], lengths) for column in columns), k, *([rest] if level.closes else [])]
            if leaves:
                places, terms = self._leaves(level, available, k, row_ends, self.function(longer))
            else:
                places, terms = self._below(depth + 1, rest, longer)
                terms = terms * level.factors(available[places], k[places]) if len(places) else terms
            if len(places):
                parents = np.searchsorted(row_ends, places, side="right")
                starts = np.flatnonzero(np.diff(parents, prepend=-1))
                sums = np.add.reduceat(terms, starts)
                found.append((parents[starts] + rows.start, sums * self._unit if leaves and self._unit != 1 else sums))
        nodes, sums = zip(*found, strict=True) if found else ([left[:0]], [_objects([])])
        return np.concatenate(nodes), np.concatenate(sums)

    def _leaves(
        self, level: _ListedLevel | _CountLevel, left: Array, k: Array, row_ends: Array, values: Values
    ) -> tuple[Array, Array]:
        top, self._unit = values.top, fmpq(1, values.bottom)
        if len(self._seen) < 2:
            constant = not values.others and bool((top == top[0]).all())
            self._seen.add((int(top[0]), values.bottom) if constant else None)
        if values.others:
            top = top.astype(object)
            for place, value in values.others.items():
                top[place] = self._numbers.of(value) * values.bottom
        falls = top.copy()
        falls[:-1] -= top[1:]
        falls[row_ends - 1] = top[row_ends - 1]
        places = np.flatnonzero(falls != 0 if not values.others else [type(x) is not int or x != 0 for x in falls])
        return places, level.sums(left[places], k[places]) * falls[places].astype(object) if len(places) else places
