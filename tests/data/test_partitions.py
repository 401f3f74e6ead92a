"""Each partition against its definition in fractions, on points that sit on the edges."""

from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

from proofcheck.data import tables
from proofcheck.data.partitions import Clusters, Grid, Projection, Ruler
from proofcheck.data.placement import Recipe
from proofcheck.data.tables import UNIT, Span, Table
from proofcheck.errors import InputError

TYPES = [np.float16, np.float32, np.float64]


def fractions(values):
    return [[Fraction(str(x)) for x in row] for row in values]


def piece(position, side):
    return min(position // side, -(-1 // side) - 1)


def numbered(keys):
    first = {}
    return [first.setdefault(key, len(first)) for key in keys]


def around(values):
    return np.concatenate([values, np.nextafter(values, values.min()), np.nextafter(values, values.max())])


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("side", [Fraction(1, 10), Fraction(3, 10), Fraction(1, 3), Fraction(1, 100), Fraction(1)])
@pytest.mark.parametrize(("low", "width"), [(0, 1), (-1, 2), (100, 10)])
def test_grid_edges_are_exact(dtype, side, low, width):
    values = around(np.array([float(low + width * Fraction(k, 100)) for k in range(101)], dtype))[:, None]
    grid = Grid(Span.of(low, low + width), Ruler(fmpq(side.numerator, side.denominator)), 1)
    expected = numbered(piece((x - low) / width, side) for [x] in fractions(values))
    assert grid.cells(Table(values, "")).tolist() == expected


def test_bytes_are_scaled_by_their_type_and_not_by_the_sample():
    placement = Recipe("grid").place(Table(np.array([[0], [25], [26], [50], [51], [76]], np.uint8), ""))
    assert placement.cells.tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("weights", [[[1, 1, 1], [1, 2, 7]], [[999_983, 17, 524_288]]])
def test_projection_edges_are_exact(dtype, weights, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_ENTRIES", 500)
    tenths = np.r_[np.random.default_rng(0).integers(0, 11, (100, 3)), np.arange(11).repeat(3).reshape(11, 3)]
    values = around((tenths / 10).astype(dtype))
    cells = Projection(UNIT, Ruler(fmpq(1, 10)), np.array(weights)).cells(Table(values, ""))
    means = [[np.dot(row, w) / sum(w) for w in weights] for row in fractions(values)]
    assert cells.tolist() == numbered(tuple(piece(u, Fraction(1, 10)) for u in row) for row in means)


@pytest.mark.parametrize("dtype", TYPES)
def test_a_tie_between_centres_goes_to_the_first(dtype):
    generator = np.random.default_rng(1)
    centres = (generator.integers(0, 6, (25, 2)) / 5).astype(dtype)
    points = around((generator.integers(0, 11, (30, 2)) / 10).astype(dtype))
    exact = np.array(fractions(centres))
    expected = [((exact - point) ** 2).sum(axis=1).argmin() for point in fractions(points)]
    assert Clusters(UNIT, centres).cells(Table(points, "")).tolist() == expected


@pytest.mark.parametrize("rank", [2, 20, 160])
def test_pruning_in_many_dimensions_loses_no_neighbour(rank):
    generator = np.random.default_rng(rank)
    shape = generator.integers(0, 40, (800, rank))[:, generator.integers(rank, size=160)] * 6
    data = (shape + (generator.random(shape.shape) < 0.01)).astype(np.uint8)
    centres, points = data[:700], data[700:]
    expected = [np.square(centres - point).sum(axis=1).argmin() for point in points.astype(int)]
    assert Clusters(Span.of(0, 255), centres).cells(Table(points, "")).tolist() == expected


def test_a_random_split_shares_no_row_and_follows_the_seed():
    table = Table(np.arange(100)[:, None] / 100, "")
    first, again, other = (Recipe("clusters", labelled=30).place(table, seed) for seed in (0, 0, 1))
    assert sorted([*table.values[first.rows, 0], *first.partition.centres[:, 0]]) == table.values[:, 0].tolist()
    assert (len(first.cells), first.partition.size) == (30, 70)
    assert first.rows.tolist() == again.rows.tolist() != other.rows.tolist()


@pytest.mark.parametrize("kind", ["grid", "projection", "clusters"])
@pytest.mark.parametrize("stray", [np.nextafter(1, 2), -1e-300, np.inf, np.nan])
def test_data_outside_the_range_is_refused(kind, stray, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_ENTRIES", 4)
    values = np.full((5, 2), 0.5)
    values[3, 1] = stray
    with pytest.raises(InputError, match="row 4, column 2"):
        Recipe(kind).place(Table(values, "data"))
