import pytest
import sympy as sp

from proofcheck.errors import InputError
from proofcheck.language.from_sympy import check_assumptions, from_sympy, line_text_from_sympy
from proofcheck.language.reader import Reader, read_problem
from proofcheck.language.text import to_text

x, y, n, k, S = sp.symbols("x y n k S")
p, P, E = sp.IndexedBase("p"), sp.Function("P"), sp.Function("E")

BOTH_WAYS = {
    "exp(x) <= x^2 + x + 1": sp.exp(x) <= 1 + x + x**2,
    "-2*x/(3*sqrt(n))": -2 * x / (3 * sp.sqrt(n)),
    "x - y/2 - 1": x - y / 2 - 1,
    "ln(x)/ln(2)": sp.log(x, 2),
    "sum(p[k]^2 for k in 1..n)": sp.Sum(p[k] ** 2, (k, 1, n)),
    "prod(k for k in 1..n)": sp.Product(k, (k, 1, n)),
    "integral(exp(-x), x, 0, oo)": sp.Integral(sp.exp(-x), (x, 0, sp.oo)),
    "0 if x == 0 else 1/x": sp.Piecewise((0, sp.Eq(x, 0)), (1 / x, True)),
    "max(y, abs(x))": sp.Max(abs(x), y),
    "P(S >= x) <= E(S)/x": P(sp.Ge(S, x)) <= E(S) / x,
    "x > 0 and ln(x) < 1": sp.And(sp.log(x) < 1, x > 0),
    "x in (0, 1]": sp.Contains(x, sp.Interval.Lopen(0, 1)),
    "k in 1..5": sp.Contains(k, sp.Range(1, 6)),
    "x in {1, 2}": sp.Contains(x, sp.FiniteSet(1, 2)),
    "pi + exp(1)": sp.E + sp.pi,
}


@pytest.mark.parametrize(("text", "expr"), BOTH_WAYS.items())
def test_both_ways(text, expr):
    assert Reader().unchecked(text).doit() == expr
    assert to_text(from_sympy(expr)) in (text, "exp(1) + pi")
    assert from_sympy(expr).doit() == expr


def test_limits_nest_from_the_inside_and_a_dummy_captures_nothing():
    dummy = sp.Dummy("x")
    expr = sp.Sum(x * dummy, (dummy, 1, k), (k, 1, n))
    assert to_text(from_sympy(expr)) == "sum(sum(x*x_1 for x_1 in 1..k) for k in 1..n)"


def test_other_input():
    assert to_text(from_sympy(sp.Implies(x > 1, y > 1))) == "not x > 1 or y > 1"
    assert to_text(from_sympy(sp.Function("bound")(sp.Symbol("δ")))) == "bound(delta)"
    own = Reader().unchecked("x/x <= 1")
    assert from_sympy(own) is own
    assert to_text(own.subs(x, y + 1)) == "(y + 1)/(y + 1) <= 1"


@pytest.mark.parametrize(
    ("text", "expr"),
    [
        ("sum(k for k in 5..2)", 0),
        ("count(k > 1 for k in 1..3)", 2),
        ("max(k*x for k in {2})", 2 * x),
        ("log2(8) + xlogy(0, 0) + Phi(0)", sp.Rational(7, 2)),
    ],
)
def test_export_has_the_papers_meaning(text, expr):
    assert sp.simplify(Reader().unchecked(text).doit().doit() - expr) == 0


@pytest.mark.parametrize(
    ("expr", "message"),
    [
        (True, "already reduced"),
        (sp.S(1) < 2, "already reduced"),
        (x < 0.1, "not exact"),
        (0.5, "not exact"),
        ("x + 1", "not a sympy expression"),
        (sp.zeta(x) > 1, "zeta has no counterpart"),
        (sp.I * x, "no counterpart"),
        (sp.Sum(k, (k, 5, 2)), "reversed"),
        (sp.Integral(x, x), "both of its limits"),
        (sp.Piecewise((x, x > 0)), "no value outside"),
        (sp.Symbol("pi") + sp.pi, "beside the constant"),
        (sp.Symbol("x + 1"), "cannot be a name"),
        (sp.Sum(k * sp.Symbol("k", integer=True), (k, 1, 3)), "two different symbols"),
    ],
)
def test_refusals(expr, message):
    with pytest.raises(InputError, match=message):
        from_sympy(expr)


def test_given_lines():
    assert line_text_from_sympy(sp.Contains(n, sp.Naturals)) == "n in 1.."
    assert line_text_from_sympy(sp.Contains(x, sp.Reals)) == "x in (-oo, oo)"
    assert line_text_from_sympy(sp.Contains(x + 1, sp.Interval(0, 1))) == "x + 1 in [0, 1]"
    assert line_text_from_sympy(x >= y) == "x >= y"


@pytest.mark.parametrize(
    ("given", "assumed", "stated"),
    [
        ("x in (0, 1)", "positive", True),
        ("x in [0, 1)", "positive", False),
        ("x in [0, 1)\nx != 0", "positive", True),
        ("x in R", "real", True),
        ("x in R\n0 < x < 5", "nonzero", True),
        ("x in [1, 5]", "integer", False),
        ("d in 1..\nx in d..", "positive", True),
        ("d in 0..\nx in d..", "positive", False),
        ("x ~ Binomial(3, 1/2)", "nonnegative", True),
        ("x in 2..", "even", False),
    ],
)
def test_assumptions_must_be_stated(given, assumed, stated):
    exprs, problem = [sp.Symbol("x", **{assumed: True}) < 7], read_problem(given, "x < 7")
    if stated:
        assert check_assumptions(exprs, problem) is None
    else:
        with pytest.raises(InputError, match=f"is {assumed}, but"):
            check_assumptions(exprs, problem)


def test_assumptions_on_indices_and_entries():
    i, problem = sp.Symbol("i", integer=True, positive=True), read_problem("p in simplex(3)", "1 < 2")
    check_assumptions([sp.Sum(sp.IndexedBase("p", nonnegative=True)[i], (i, 1, 3))], problem)
    for expr in (sp.Sum(p[i], (i, 0, 3)), sp.IndexedBase("p", positive=True)[1]):
        with pytest.raises(InputError, match="is positive"):
            check_assumptions([expr], problem)


def test_a_symbol_is_never_taken_for_a_constant_nor_the_reverse():
    with pytest.raises(InputError, match="`e` is not declared"):
        check_assumptions([sp.Symbol("e") > 2], read_problem("", "e > 2"))
    with pytest.raises(InputError, match="declares that name"):
        check_assumptions([sp.pi > x], read_problem("x, pi in R", "pi > x"))
