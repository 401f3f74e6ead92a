"""The exact probability that a computed Rademacher bound fails, for one function that is 1 with probability q."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
from flint import fmpq

from proofcheck.data.rademacher import bounds_with_signs
from proofcheck.data.tables import UNIT, Table


def outcomes(m, delta, counts):
    """For each bound, how many pairs of a sample and a vector of signs give each number of ones and each value.

    Only the number of ones matters, and the number of plus signs on the ones and on the zeros. Opposite
    signs give the same bounds, so one of each pair stands for both.
    """
    found = {}
    for ones in counts:
        table = Table((np.arange(m) < ones)[:, None], "")
        for plus, others in product(range(ones + 1), range(m - ones + 1)):
            opposite = (ones - plus, m - ones - others)
            if opposite < (plus, others):
                continue
            signs = np.r_[np.arange(ones) < plus, np.arange(m - ones) < others][:, None] * 2.0 - 1
            result = bounds_with_signs(table, UNIT, fmpq(*delta.as_integer_ratio()), 1, signs.__getitem__)
            ways = comb(m, ones) * comb(ones, plus) * comb(m - ones, others) * (1 + (opposite != (plus, others)))
            for name, bound in result.bound.items():
                found.setdefault(name, Counter())[ones, Fraction(bound.value)] += ways
    return found


def chances(m, q, ways):
    """The probabilities that one bound was seen to fail, and to hold."""
    weights = [q**ones * (1 - q) ** (m - ones) / 2**m for ones in range(m + 1)]
    seen = Counter()
    for (ones, value), count in ways.items():
        seen[abs(Fraction(ones, m) - q) > value, ones] += count
    return [sum(seen[fails, ones] * weight for ones, weight in enumerate(weights)) for fails in (True, False)]
