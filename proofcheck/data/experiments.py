"""The experiments of the robustness paper, and the Rademacher bounds as a sample grows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from proofcheck.data.files import Data, as_table
from proofcheck.data.layouts import Layout, LeftOut, Options
from proofcheck.data.losses import Model
from proofcheck.data.numbers import Quantity, failure_probability, whole
from proofcheck.data.placement import Recipe
from proofcheck.data.rademacher import RademacherBounds, rademacher_bounds
from proofcheck.data.robustness import RobustnessBounds, bounds_of
from proofcheck.data.tables import Array, Floats, Progress, Table, silently

Law: TypeAlias = Callable[[np.random.Generator, tuple[int, int]], Floats]

SAMPLES = 1000
DIMENSIONS = range(1, 11)
_MOST_TRIALS = 1000


def _beta(a: float, b: float) -> Law:
    return lambda generator, shape: generator.beta(a, b, shape)


def _gauss_mix(sigma: float) -> Law:
    def draw(generator: np.random.Generator, shape: tuple[int, int]) -> Floats:
        centres = generator.random((5, shape[1]))
        return np.clip(generator.normal(centres[generator.integers(5, size=shape[0])], sigma), 0, 1)

    return draw


def _beta_mix(a: float, b: float, sigma: float) -> Law:
    return lambda g, shape: (0.4 * g.random(shape) + g.beta(a, b, shape) + g.beta(sigma, sigma, shape)) / 2.4


def _beta_gauss(a: float, b: float, sigma: float) -> Law:
    return lambda g, shape: np.clip(
        (0.4 * g.random(shape) + g.beta(a, b, shape) + g.normal(0, sigma, shape)) / 1.4, 0, 1
    )


# Appendix H gives the four families. Their parameters, and the fixed maps into [0, 1], are chosen here.
LAWS = {
    "Beta(0.1, 0.1)": _beta(0.1, 0.1),
    "Beta(0.1, 10)": _beta(0.1, 10),
    "Gauss mix (0.01)": _gauss_mix(0.01),
    "Gauss mix (0.1)": _gauss_mix(0.1),
    "Beta mix (0.1, 10)-(0.1)": _beta_mix(0.1, 10, 0.1),
    "Beta-Gauss (0.1, 10)-(0.1)": _beta_gauss(0.1, 10, 0.1),
}


@dataclass(frozen=True)
class Trials:
    """Repeated runs of one kind of partition on one source of data."""

    source: str
    partition: str
    runs: Sequence[RobustnessBounds]
    left_out: LeftOut | None = None


def synthetic_trials(delta: Quantity, trials: int, seed: int, progress: Progress = silently) -> list[Trials]:
    """Figures 1, 2 and 6 to 8: each law in each dimension, with a fresh sample and projection for each trial."""
    seeds = _seeds(delta, trials, seed)
    found = []
    cases = [(name, dimension) for name in LAWS for dimension in DIMENSIONS]
    for name, dimension in progress(cases, len(cases), "sampling"):
        tables = [Table(LAWS[name](np.random.default_rng([k, 1]), (SAMPLES, dimension)), name) for k in seeds]
        for kind in ("grid", "projection"):
            runs = [bounds_of(Recipe(kind).place(t, k), Model(), delta) for t, k in zip(tables, seeds, strict=True)]
            found.append(Trials(name, kind, runs))
    return found


def data_trials(
    files: Sequence[str],
    data_range: tuple[Quantity, Quantity] | None,
    delta: Quantity,
    trials: int,
    seed: int,
    progress: Progress = silently,
    layout: Options | None = None,
) -> list[Trials]:
    """Figures 3 to 5. The grid leaves nothing to chance, so it is run once."""
    seeds = _seeds(delta, trials, seed)
    names = [Path(file).name for file in files]
    found = []
    for name, file in zip(names if len(set(names)) == len(names) else files, files, strict=True):
        table = as_table(file, "data", Layout.of(layout))
        for kind in ("grid", "projection", "clusters"):
            wanted = seeds[:1] if kind == "grid" else seeds
            placements = (Recipe(kind, data_range).place(table, k) for k in progress(wanted, len(wanted), kind))
            runs = [bounds_of(placement, Model(), delta) for placement in placements]
            found.append(Trials(name, kind, runs, table.left_out))
    return found


def _seeds(delta: Quantity, trials: int, seed: int) -> range:
    failure_probability(delta)
    first = whole(seed, "seed", 0)
    return range(first, first + whole(trials, "trials", 1, _MOST_TRIALS))


def growing_samples(
    losses: Data,
    data_range: tuple[Quantity, Quantity] | None,
    delta: Quantity,
    seed: int,
    progress: Progress = silently,
    layout: Options | None = None,
) -> list[RademacherBounds]:
    """The bounds on ever longer runs of the first rows of a table, up to all of it."""
    table = as_table(losses, "losses", Layout.of(layout))
    sizes = np.unique(np.geomspace(min(10, table.rows), table.rows, 25).round().astype(int))
    heads = [replace(table, values=table.values[:m]) for m in sizes[::-1]]
    return [
        rademacher_bounds(head, delta=delta, data_range=data_range, seed=seed)
        for head in progress(heads, len(heads), "bounding")
    ][::-1]


def example_losses(seed: int) -> Array:
    """Fifty functions with means from 0.3 to 0.9 and a standard deviation below 0.05, where centralizing should pay."""
    generator = np.random.default_rng([whole(seed, "seed", 0), 1])
    values = generator.random((200_000, 50), np.float32)
    values *= 0.16
    values += np.linspace(0.22, 0.82, 50, dtype=np.float32)
    return values
