"""The figures of docs/bounds.md.

python tests/benchmarks/real_data.py [fashion] [rademacher] [enumeration] [synthetic]

`fashion` needs Debian's dataset-fashion-mnist. Times are of the whole command, start-up included.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

sys.path.insert(0, str(Path(__file__).parents[1]))

from data.enumeration import chances, outcomes

from proofcheck.data.experiments import synthetic_trials
from proofcheck.data.nearest import nearest_centres
from proofcheck.data.placement import Recipe
from proofcheck.data.robustness import robustness_bounds
from proofcheck.data.tables import Span, Table

FASHION = "/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz"
# The peak that the system reports for a child starts from its parent's size, so a small process stands between.
MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
"""


def command(*arguments):
    """The result of `proofcheck bound` on one thread, and a line on what it cost."""
    program = [str(Path(sys.executable).with_name("proofcheck")), "bound", *arguments, "--json"]
    start, environment = time.perf_counter(), os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", MEASURED, *program], capture_output=True, check=True, env=environment)
    seconds, kilobytes = map(float, done.stderr.split())
    cost = f"{seconds:.1f} s of CPU, {time.perf_counter() - start:.1f} s in all, {kilobytes / 1024:.0f} MB"
    return json.loads(done.stdout)["results"][0], cost


def summary(runs):
    spans = {"seen": [run.seen for run in runs]}
    spans |= {name: [run.deviation[name].value for run in runs] for name in runs[0].deviation}
    return ", ".join(f"{name} {min(values):.5g} to {max(values):.5g}" for name, values in spans.items())


def fashion():
    for partition in ("grid", "projection", "clusters"):
        result, cost = command("robustness", FASHION, "--partition", partition)
        print(f"{partition}: K of {len(result['K'])} digits, {result['seen']} seen, {result['deviation']}; {cost}")
    images = Recipe("grid").read(FASHION).values
    runs = [robustness_bounds(images, partition="projection", delta="0.05", seed=seed) for seed in range(10)]
    print(f"10 projections: {summary(runs)}")

    points, centres = images[:100], images[5000:]
    start = time.process_time()
    nearest = cdist(points, centres, "sqeuclidean").argmin(axis=1)  # exact, since these are small integers
    seconds = (time.process_time() - start) * 5000 / len(points)
    agree = np.array_equal(nearest, nearest_centres(Table(points, ""), centres, Span.of(0, 255)))
    print(f"scipy's cdist on {len(points)} points agrees: {agree}; at that rate all would take {seconds:.0f} s")


def rademacher():
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/losses.npy"
        np.save(path, np.random.default_rng(1).uniform(0.6, 0.8, (100_000, 1000)))
        result, cost = command("rademacher", path)
        print(f"10^5 by 10^3: {result['average']}, {result['bound']}; {cost}")
        start, losses = time.process_time(), np.load(path)
        signs = np.random.default_rng(0).choice([-1.0, 1.0], (32, len(losses)))
        tables = losses, losses - losses.mean(axis=0)
        plain = [(abs(signs @ x).max(axis=1).mean() / len(x), np.square(x).mean(axis=0).max()) for x in tables]
        seconds = time.process_time() - start
        print(f"plain numpy, statistics only: {np.round(plain, 6).tolist()}; {seconds:.1f} s of CPU")


def enumeration():
    m, delta = 40, Fraction(3, 4)
    for name, ways in outcomes(m, delta, range(m + 1)).items():
        laws = {Fraction(k, 100): chances(m, Fraction(k, 100), ways) for k in range(1, 100)}
        assert all(fails + holds == 1 and fails <= delta for fails, holds in laws.values())
        worst = max(laws, key=laws.get)
        print(f"{name}, m = {m}, delta = {delta}: fails with probability {float(laws[worst][0]):.2g} at q = {worst}")


def synthetic():
    for trials in synthetic_trials("0.05", 10, 0):
        if trials.runs[0].columns in (1, 3, 10):
            print(f"{trials.source}, {trials.partition}, d = {trials.runs[0].columns}: {summary(trials.runs)}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (fashion, rademacher, enumeration, synthetic)}
    for name in sys.argv[1:] or parts:
        parts[name]()
