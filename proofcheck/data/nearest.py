"""The exact nearest neighbour of each of many points among many centres.

Each stage drops only centres that its proven error rules out: distances in a few principal directions, then in all
directions in single precision, then in double precision, and last in exact arithmetic. Coordinates are scaled into
[-1/2, 1/2], so that no vector is longer than sqrt(d)/2.
"""

from __future__ import annotations

import math
from typing import TypeAlias

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from proofcheck.data.tables import BLOCK_ENTRIES, ROUNDING, Array, Progress, Span, Table, silently

Singles: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]

_SINGLE = 2.0**-24  # the relative error of one operation in single precision
_SCORES = 1 << 24
_SKETCHED_DIMENSIONS = range(128, 100_000)
_SHORTLIST = 16  # gathering one centre costs about as much as scoring this many in a matrix product


def nearest_centres(table: Table, centres: Array, span: Span, progress: Progress = silently) -> NDArray[np.int64]:
    """For each row, the first of the centres at the least Euclidean distance from it."""
    search = _Search(centres, span, span.blur(table.values.dtype) + span.blur(centres.dtype))
    width = max(table.columns, len(centres) * BLOCK_ENTRIES // _SCORES)
    return np.concatenate([search.nearest(table.values[rows]) for rows in table.slices(progress, "placing", width)])


class _Scorer:
    """The nearest centre c to x has the least score |c|^2/2 - x.c, which one product gives for all of them."""

    def __init__(self, centres: Singles) -> None:
        self.centres = centres
        self.halves = np.einsum("ij,ij->i", centres, centres) / 2

    def scores(self, points: Singles, among: Indices | slice = slice(None)) -> Singles:
        scores: Singles = -points @ self.centres[among].T
        scores += self.halves[among]
        return scores


class _Sketch:
    """The centres in a few directions. Any directions are sound, since a projection makes no distance longer."""

    def __init__(self, centres: Singles, blur: float) -> None:
        dimensions = centres.shape[1]
        sample = centres[:: max(1, len(centres) // 2000)]
        sample = sample - sample.mean(axis=0)
        basis = np.random.default_rng(0).standard_normal((dimensions, min(dimensions // 8, 128)), np.float32)
        for _ in range(3):
            basis = np.linalg.qr(sample.T @ (sample @ basis))[0]
        self.basis, kept = basis, basis.shape[1]
        self.scorer = _Scorer(centres @ basis)
        # The basis is not quite orthonormal. By Gershgorin's theorem it lengthens no vector by more than `stretch`.
        self.stretch = math.sqrt(abs(basis.T.astype(np.float64) @ basis).sum(axis=1).max()) * (1 + 1e-6)
        longest = self.stretch * math.sqrt(dimensions) / 2
        self.shift = 2 * longest * (blur + _SINGLE + math.sqrt(kept) * dimensions * _SINGLE)  # of one projected point
        self.score_error = 4 * (kept + 8) * _SINGLE * (longest + self.shift) ** 2

    def candidates(self, points: Singles, centres: Singles, error: float) -> NDArray[np.bool_]:
        """Every centre that may be as near as the one that looks nearest. `error` is that of a squared distance."""
        projected = points @ self.basis
        scores = self.scorer.scores(projected)
        squares = np.square(centres[scores.argmin(axis=1)] - points).sum(axis=1, dtype=np.float64)
        radius = self.stretch * np.sqrt(squares + error) + 2 * self.shift
        limit = (radius**2 - np.square(projected, dtype=np.float64).sum(axis=1)) / 2 + self.score_error
        return np.asarray(scores <= np.nextafter(limit.astype(np.float32), np.float32(np.inf))[:, None])


class _Search:
    def __init__(self, centres: Array, span: Span, blur: float) -> None:
        self.centres, self.span, self.blur = centres, span, min(blur, 1)
        scaled = np.empty(centres.shape, np.float32)
        for rows in Table(centres, "centres").slices(silently, ""):
            scaled[rows] = span.positions(centres[rows]) - 0.5
        self.scorer = _Scorer(scaled)
        self.sketch = _Sketch(scaled, self.blur) if centres.shape[1] in _SKETCHED_DIMENSIONS else None

    def nearest(self, block: Array) -> NDArray[np.int64]:
        points = (self.span.positions(block) - 0.5).astype(np.float32)
        found, slack = np.full(len(block), -1), np.float32(2 * self._error(_SINGLE))
        if self.sketch:
            for k, allowed in enumerate(self.sketch.candidates(points, self.scorer.centres, self._error(_SINGLE))):
                if len(among := np.flatnonzero(allowed)) <= len(self.centres) // _SHORTLIST:
                    scores = self.scorer.scores(points[k], among)
                    found[k] = self._settled(block[k], among[scores <= scores.min() + slack])
        rest = np.flatnonzero(found < 0)
        scores = self.scorer.scores(points[rest])
        close = scores <= scores.min(axis=1, keepdims=True) + slack
        found[rest] = close.argmax(axis=1)
        for tied in np.flatnonzero(np.count_nonzero(close, axis=1) > 1):
            found[rest[tied]] = self._settled(block[rest[tied]], np.flatnonzero(close[tied]))
        return found

    def _error(self, unit: float) -> float:
        """Bounds the error of a score or a squared distance: d products, each at most 1, of blurred coordinates."""
        dimensions = int(self.centres.shape[1])
        rounding = (dimensions + 8) * unit
        return dimensions * (4 * self.blur + rounding if rounding < 0.25 else 1)

    def _settled(self, point: Array, among: Indices) -> int:
        if len(among) > 1:
            squares = np.square(self.span.positions(self.centres[among]) - self.span.positions(point)).sum(axis=1)
            among = among[squares <= squares.min() + 2 * self._error(ROUNDING)]
        distinct = sorted({self.centres[k].tobytes(): int(k) for k in among[::-1]}.values())
        if len(distinct) == 1:
            return distinct[0]
        here = list(map(self.span.position, point))

        def square(k: int) -> fmpq:
            return sum(((self.span.position(c) - x) ** 2 for c, x in zip(self.centres[k], here, strict=True)), fmpq(0))

        return min(distinct, key=square)
