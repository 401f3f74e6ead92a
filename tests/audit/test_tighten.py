from fractions import Fraction


def tighten(cli, *given, claim, options=("--constant", "c")):
    lines = [word for line in given for word in ("--given", line)]
    return cli("tighten", *lines, "--claim", claim, *options, "--json").results


def test_a_real_constant_is_bracketed_to_a_millionth_from_either_side(cli):
    for start in ("1", "1/2"):
        [found] = tighten(cli, "x in [0, 1]", f"c := {start}", claim="exp(x) <= 1 + x + c*x^2")
        low, high = Fraction(found["refuted_at"]), Fraction(found["proved_at"])
        assert low < Fraction("0.718281828459") < high < low + Fraction(1, 10**6)


def test_an_unproved_constant_is_never_called_safe(cli):
    given = ("n in 1..", "q in (0, 1)", "S ~ Binomial(n, q)", "t in (0, oo)", "c := 3")
    [found] = tighten(cli, *given, claim="P(S/n - q >= t) <= exp(-c*n*t^2)", options=("--constant=c", "--effort=0.3"))
    trend = [Fraction(row["refuted_at"]) for row in found["trend"]]
    assert found["proved_at"] is None
    assert 2 < Fraction(found["refuted_at"]) <= trend[-1] < trend[0]
    assert abs(trend[0] - Fraction("2.46")) < Fraction("0.03")


def test_each_literal_is_probed(cli):
    found = tighten(cli, "x in [0, 1]", claim="exp(x) <= 1 + 3*x", options=())
    assert [(each["constant"], each["slack"]) for each in found] == [
        ("exp(x) <= [1] + 3*x", False),
        ("exp(x) <= 1 + [3]*x", True),
    ]


def test_a_constant_must_be_one(cli):
    run = cli("tighten", "--given", "x in R", "--given", "c := 2*x", "--claim", "c < 1", "--constant", "c")
    assert (run.code, "not a constant" in run.err) == (2, True)
