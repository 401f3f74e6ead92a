"""The Rademacher bounds against the formulas in mpmath, and their chance of failing by enumeration."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from data.enumeration import chances, outcomes
from flint import fmpq
from mpmath import binomial, log, mp, mpf, sqrt

from proofcheck.data import tables
from proofcheck.data.rademacher import bounds_with_signs, rademacher_bounds
from proofcheck.data.tables import Span, Table
from proofcheck.errors import InputError


def by_hand(values, signs, r, delta):
    """The statistics in fractions, then the three bounds with delta shared among three or four events."""
    (m, n), centred = signs.shape, values - values.sum(axis=0) / len(values)
    averages = [abs(signs.T @ table).max(axis=1).sum() / (n * m) for table in (values, centred)]
    variances = [(table**2).sum(axis=0).max() / m for table in (values, centred)]
    mc, mc_ec, raw, variance = (mpf(x.numerator) / x.denominator for x in averages + variances)

    def era(estimate, wimpy, factor, level):
        return estimate + factor * r * level / (3 * n * m) + sqrt(4 * wimpy * level / (n * m))

    def bousquet(average):
        u, z = m * variance / (m - 1), r**2 * level / (m - 1)
        nu = u + z + sqrt(z**2 + 2 * z * u)
        return 2 * average + r * level / (3 * m) + sqrt(2 * (nu + 4 * r * average) * level / m)

    level, b = log(4 / delta), binomial(m - 1, (m - 1) // 2) / 2 ** (m - 1)
    plain, centralized = era(mc, raw, 2, level), era(mc_ec, variance, 4, level)
    x, y = r * level / m, r * (1 + 2 * b) * level / m
    bounds = {
        "mcdiarmid": 2 * era(mc, raw, 2, log(3 / delta)) + 3 * r * sqrt(log(3 / delta) / (2 * m)),
        "bousquet": bousquet(plain + x + sqrt(x**2 + 2 * x * plain)),
        "centralized": bousquet(
            (centralized + 2 * y / 3 + sqrt(y**2 / 3 + 2 * y * (centralized + r * b))) / (1 - 2 * b)
        ),
    }
    return averages + variances, bounds


@pytest.mark.parametrize(("dtype", "slack"), [(np.float64, 1e-8), (np.float32, 1e-3)])
@pytest.mark.parametrize("low", [0, -1, 10])
def test_every_figure_is_just_above_its_exact_value(dtype, slack, low, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_ENTRIES", 100)
    generator = np.random.default_rng(0)
    values, signs = (low + 3 * generator.random((120, 4))).astype(dtype), generator.choice([-1, 1], (120, 3))
    result = bounds_with_signs(Table(values, ""), Span.of(low, low + 3), fmpq(1, 10), 3, (1.0 * signs).__getitem__)
    with mp.workdps(50):
        exact = np.array([[Fraction(str(x)) - low for x in row] for row in values])
        statistics, bounds = by_hand(exact, signs.astype(object), 3, mpf(1) / 10)
        for name, true in bounds.items():
            assert true <= mpf(str(result.bound[name].value)) <= true * (1 + slack)
    for found, true in zip([*result.average.values(), *result.variance.values()], statistics, strict=True):
        assert true <= Fraction(found) <= true * (1 + slack)


def test_the_seed_fixes_the_signs_whatever_the_blocks(monkeypatch):
    losses = np.random.default_rng(0).random((300, 5)) < 0.5
    first, other = (rademacher_bounds(losses, delta=0.05, seed=seed) for seed in (0, 1))
    monkeypatch.setattr(tables, "BLOCK_ENTRIES", 100)
    assert rademacher_bounds(losses, delta=0.05) == first != other


def test_centralizing_removes_a_constant():
    result = rademacher_bounds(np.full((10_000, 2), 0.9), delta=0.05)
    assert result.average["centralized"] < 1e-9 and 0 <= result.variance["centralized"] < 1e-9
    assert result.variance["raw"] >= Decimal("0.81")
    assert result.bound["centralized"].value < result.bound["bousquet"].value < result.bound["mcdiarmid"].value


@pytest.mark.parametrize(("m", "count"), [(1, 1), (2, 2), (3, 2), (4, 3)])
def test_a_bound_is_left_out_below_the_sample_size_that_its_claim_needs(m, count):
    bounds = rademacher_bounds(np.zeros((m, 1)), delta=0.5).bound
    assert list(bounds) == ["mcdiarmid", "bousquet", "centralized"][:count]
    assert all(bound.vacuous for bound in bounds.values())


@pytest.mark.parametrize("options", [{"trials": 0}, {"data_range": (1, 0)}, {"data_range": (0, 0.4)}, {"delta": 0}])
def test_bad_input(options):
    with pytest.raises(InputError):
        rademacher_bounds([[0.5]], **{"delta": 0.5} | options)


def test_the_bounds_fail_with_probability_at_most_delta():
    """The likely samples, and the worst. tests/benchmarks/real_data.py goes through them all."""
    m, delta = 48, Fraction(1, 2)
    found = outcomes(m, delta, [0, 46, 47, 48])
    assert len(found) == 3
    for ways in found.values():
        fails, holds = chances(m, Fraction(99, 100), ways)
        assert fails > 0 and holds >= 1 - delta
