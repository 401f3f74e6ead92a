"""A guard that keeps sympy's meaning is left out only for a reason that holds where the guard stands."""

import json
import sys
from fractions import Fraction

import pytest
from sympy import Abs, Eq, Function, IndexedBase, Or, Rational, Sum, binomial, oo, sqrt, symbols

from proofcheck import Claim, InputError, load

E = Function("E")
K, T, i, k, m, n, x = symbols("K T i k m n x")
a, X = IndexedBase("a"), IndexedBase("X")
COUNTS = ["X ~ Multinomial(3, [1/2, 1/2])"]


@pytest.mark.parametrize(
    ("given", "claim", "verdict"),
    [
        (["S ~ Binomial(2, 1/2)", "(S in {0, 2})", "T := S/2"], Eq(E(binomial(T, 2)), Rational(-1, 16)), "proved"),
        (["S ~ Binomial(1, 1/2)", "S >= 1", "T := 2^(S - 1)"], E(binomial(T, 2)) >= 0, "refuted"),
        (["K in 0..1", "m in -3..2", "a in (1..m)^K"], binomial(m + Abs(Sum(a[i], (i, 1, K))), 3) >= 0, "refuted"),
        (["q in {0, 1/2}", "n in -3..3", "D := kl(1/2, q)", "D + n >= D"], Sum(1, (k, 1, n)) >= 0, "refuted"),
        (["x in {0, 1}"], Or(x * oo > 0, Eq(x**3 + x**2 + x, 0)), "proved"),
        (["n in -3..3", "D := kl(1/2, 0)", "D + n >= D"], Sum(1, (k, 1, n)) >= 0, "refuted"),
        (["x in {0, 1}", "m := oo"], Or(x * m > 0, Eq(x**3 + x**2 + x, 0)), "proved"),
        (COUNTS, E(Sum(k, (k, 1, X[1]))) >= 0, "proved"),
        (["K := 4"], Eq(Sum(k, (k, 1, K)), 10), "proved"),
    ],
)
def test_the_verdict_is_on_sympys_meaning(given, claim, verdict):
    assert Claim("guarded", given=given, claim=claim).check(effort=0.2).verdict == verdict


def test_a_hypothesis_on_an_outcome_makes_no_limit_whole_inside_a_mean():
    with pytest.raises(InputError, match="whole"):
        Claim("limit", given=["S ~ Binomial(2, 1/2)", "S/2 in 0..", "T := S/2"], claim=E(Sum(k, (k, 1, T))) >= 0)


def test_an_infinite_parameter_is_not_cancelled():
    claim = Claim("infinite", given=["D in {1, oo}", "n in -3..3", "D + n >= D"], claim=Sum(1, (k, 1, n)) >= 0)
    assert claim.evaluate({"D": 1, "n": -3})[0] == -3


@pytest.mark.parametrize(
    "arguments",
    [
        "given='c := 3', claim=binomial(c, 2) >= S.Half",
        "given=['c := 3', 'K := 1'], claim=binomial(c, 2) >= Sum(k, (k, 1, K))/2",
        "given=['c := 3', Contains(x, FiniteSet(binomial(c, 2)))], claim=x >= S.Half",
    ],
)
def test_tighten_moves_a_constant_under_sympys_meaning(cli, arguments):
    module = "from sympy import *\nfrom sympy.abc import K, c, k, x\nfrom proofcheck import Claim\n"
    module += f"Claim('u', {arguments})"
    run = cli("tighten", "t.py::u", "--constant", "c", "--json", files={"t.py": module})
    assert Fraction(8, 5) < Fraction(json.loads(run.out)["results"][0]["refuted_at"]) < (1 + sqrt(5)) / 2


def test_the_claims_of_a_helper_count_though_it_was_imported_before(tmp_path, monkeypatch):
    (tmp_path / "sub").mkdir()
    (tmp_path / "shared_claims.py").write_text("from proofcheck import Claim\nbad = Claim('bad', claim='2 <= 1')")
    (tmp_path / "sub" / "t.py").write_text("import shared_claims\nshared_claims.Claim('good', claim='1 <= 2')")
    monkeypatch.syspath_prepend(tmp_path)
    before = __import__("shared_claims")
    assert list(load(tmp_path / "sub" / "t.py")) == ["bad", "good"]
    assert sys.modules.pop("shared_claims") is before
