"""From the user's data and choice of partition to the cell of each sample."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
from flint import fmpq

from proofcheck.data.files import Data, as_table
from proofcheck.data.layouts import Layout
from proofcheck.data.numbers import Quantity, plain, rational, whole
from proofcheck.data.partitions import Cells, Clusters, Grid, Labels, Partition, Projection, Ruler
from proofcheck.data.tables import UNIT, Array, Progress, Span, Table, silently
from proofcheck.errors import InputError, Place, nearest

_OPTIONS = {
    "grid": {"data_range", "side"},
    "projection": {"data_range", "side", "dimensions"},
    "clusters": {"data_range", "unlabelled", "labelled"},
    "labels": {"cells"},
}
_BYTES = Span(fmpq(0), fmpq(255))
_LABELLED = 5000
_RANGE_HINT = "state the range that any sample could take with --range LOW HIGH; do not read it off this sample"


@dataclass(frozen=True, eq=False)
class Placement:
    """`cells[i]` is the cell of row `rows[i]` of the table. Cells are numbered from 0 among those seen."""

    table: Table
    partition: Partition
    rows: Cells
    cells: Cells

    @property
    def sizes(self) -> Cells:
        return np.bincount(self.cells)


@dataclass(frozen=True, eq=False)
class Recipe:
    """A kind of partition with its options. Those left as None take the values of the paper."""

    partition: str
    data_range: tuple[Quantity, Quantity] | None = None
    side: Quantity | None = None
    dimensions: int | None = None
    unlabelled: Table | None = None
    labelled: int | None = None
    cells: Quantity | None = None

    def __post_init__(self) -> None:
        if self.partition not in _OPTIONS:
            hint = nearest(str(self.partition), _OPTIONS) or f"the partitions are: {', '.join(_OPTIONS)}"
            raise InputError(f"unknown partition `{self.partition}`", hint=hint)
        for field in fields(self)[1:]:
            if getattr(self, field.name) is not None and field.name not in _OPTIONS[self.partition]:
                owners = " and ".join(kind for kind, names in _OPTIONS.items() if field.name in names)
                option = field.name.removeprefix("data_")
                raise InputError(f"`{option}` is an option of {owners}, not of {self.partition}")
        if self.unlabelled is not None and self.labelled is not None:
            raise InputError("give `unlabelled` points, or a number of rows to keep `labelled`, but not both")
        if self.partition == "labels" and self.cells is None:
            hint = "give K with --cells: it counts the cells that no sample fell in as well"
            raise InputError("labels do not tell how many cells there are", hint=hint)

    def read(self, data: Data, layout: Layout | None = None) -> Table:
        return as_table(data, "data", layout, labels=self.partition == "labels")

    def place(self, table: Table, seed: int = 0, progress: Progress = silently) -> Placement:
        generator = np.random.default_rng(whole(seed, "seed", 0))
        rows, sample = np.arange(table.rows), table
        partition: Partition
        if self.cells is not None:
            partition = Labels(whole(self.cells, "cells", 1))
        else:
            span = self._stated() or (_BYTES if table.values.dtype == np.uint8 else UNIT)
            span.check(table, _RANGE_HINT, progress)
            if self.partition == "grid":
                partition = Grid(span, self._ruler(), table.columns)
            elif self.partition == "projection":
                dimensions = whole(3 if self.dimensions is None else self.dimensions, "dimensions", 1, 1000)
                partition = Projection.random(span, self._ruler(), (dimensions, table.columns), generator)
            elif self.unlabelled is not None:
                partition = Clusters(span, _centres(self.unlabelled, table, span).values)
            else:
                rows, others = map(np.sort, np.split(generator.permutation(table.rows), [self._labelled(table)]))
                partition, sample = Clusters(span, table.values[others]), Table(table.values[rows], table.name)
        return Placement(table, partition, rows, np.unique(partition.cells(sample, progress), return_inverse=True)[1])

    def _stated(self) -> Span | None:
        return None if self.data_range is None else Span.of(*self.data_range)

    def _ruler(self) -> Ruler:
        side = rational("0.1" if self.side is None else self.side, "side")
        if not fmpq(1, 10**9) <= side <= 1:
            raise InputError(f"must be from 1e-9 to 1, not {plain(side)}", Place("side"), "it is a share of the range")
        return Ruler(side)

    def _labelled(self, table: Table) -> int:
        if table.rows < 2:
            raise InputError("one row cannot be split into labelled and unlabelled points", Place(table.name))
        wanted = min(_LABELLED, table.rows // 2) if self.labelled is None else self.labelled
        return whole(wanted, "labelled", 1, table.rows - 1)


def _centres(centres: Table, sample: Table, span: Span) -> Table:
    if centres.columns != sample.columns:
        message = f"it has {centres.columns:,} columns, and {sample.name} has {sample.columns:,}"
        raise InputError(message, Place(centres.name))
    span.check(centres, _RANGE_HINT)
    if centres.rows == sample.rows and np.array_equal(_sorted_rows(centres), _sorted_rows(sample)):
        hint = "the partition must not depend on the sample; leave out --unlabelled to split the rows at random"
        raise InputError("the unlabelled points are the sample itself", Place(centres.name), hint)
    return centres


def _sorted_rows(table: Table) -> Array:
    return np.asarray(table.values[np.lexsort(table.values.T)])
