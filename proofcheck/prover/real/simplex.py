"""Non-negative solutions of linear equations: found in floats, and then made exact.

The systems are small and very many, and a call to a library solver would cost more than most whole proofs do.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from flint import fmpq, fmpq_mat

from proofcheck.prover.real.samples import Array, to_float

_TOLERANCE = 1e-9
_NUDGE = 1e-7


def solve(columns: Sequence[Mapping[str, fmpq]], unit: str, spend: Callable[[float], None]) -> dict[int, fmpq] | None:
    """Weights above 0 for some of the columns, such that their sum is 1 in the row `unit` and 0 in all others.

    The first column takes up any slack, which may be too small for floats to see.
    """
    useful = _useful(columns, unit)
    rows = {row: i for i, row in enumerate(dict.fromkeys([unit, *(row for j in useful for row in columns[j])]))}
    if not useful:
        return None
    matrix = np.zeros((len(rows), len(useful)))
    for j, column in enumerate(useful):
        for row, c in columns[column].items():
            matrix[rows[row], j] = to_float(c)
    spend(10 + sum(len(columns[j]) for j in useful) / 4)
    if (weights := _phase_one(matrix, spend)) is None:
        return None
    for least in (100 * _NUDGE, 0):
        support = [useful[j] for j in np.flatnonzero((weights > least) | (np.array(useful) == 0))]
        spend(len(support) ** 2 / 4)
        if exact := _exactly([columns[j] for j in support], unit):
            return {support[j]: weight for j, weight in exact.items()}
    return None


def _useful(columns: Sequence[Mapping[str, fmpq]], unit: str) -> list[int]:
    """Leave out the columns with an entry that nothing can cancel."""
    signed = [{(row, c.p > 0) for row, c in column.items() if row != unit} for column in columns]
    kept = list(range(len(columns)))
    while True:
        available = {(row, not sign) for j in kept for row, sign in signed[j]}
        fewer = [j for j in kept if signed[j] <= available]
        if len(fewer) == len(kept):
            return kept
        kept = fewer


def _phase_one(matrix: Array, spend: Callable[[float], None]) -> Array | None:
    """The simplex method. The right side is so degenerate that pivots would stall, so it is nudged a little."""
    height, width = matrix.shape
    matrix = np.nan_to_num(matrix)
    matrix /= np.abs(matrix).max(axis=0) + 1e-300
    matrix /= np.abs(matrix).max(axis=1, keepdims=True) + 1e-300
    right = matrix @ (_NUDGE * (1 + np.arange(width) * 0.618034 % 1))
    right[0] += 1
    table = np.column_stack([matrix, right]) * np.where(right < 0, -1, 1)[:, None]
    table = np.vstack([table, table.sum(axis=0)])
    basis = np.full(height, -1)
    for _ in range(20 + 6 * height):
        spend(3 + table.size / 4000)
        gains = table[-1, :-1]
        entering = int(np.argmax(gains))
        if gains[entering] < _TOLERANCE or table[-1, -1] < 1e-12:
            break
        column = table[:-1, entering]
        leaving = int(np.argmin(np.where(column > _TOLERANCE, table[:-1, -1] / column, np.inf)))
        if not column[leaving] > _TOLERANCE:
            break
        pivot = table[leaving] / column[leaving]
        touched = np.flatnonzero(table[:, entering])
        table[touched] -= np.outer(table[touched, entering], pivot)
        table[leaving], basis[leaving] = pivot, entering
    if not table[-1, -1] < _NUDGE:
        return None
    weights = np.zeros(width)
    weights[basis[basis >= 0]] = table[:-1, -1][basis >= 0]
    return weights


def _exactly(columns: Sequence[Mapping[str, fmpq]], unit: str) -> dict[int, fmpq] | None:
    rows, width = dict.fromkeys([unit, *(row for column in columns for row in column)]), len(columns)
    system = fmpq_mat([[*(column.get(row, 0) for column in columns), int(row == unit)] for row in rows])
    reduced, rank = system.rref()
    weights = {}
    for row in reduced.tolist()[:rank]:
        lead = next(j for j, c in enumerate(row) if c)
        if lead == width or row[width] < 0:
            return None
        if row[width]:
            weights[lead] = row[width]
    return weights
