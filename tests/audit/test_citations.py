import pytest

LEMMAS = """
[small]
given = ["x in [0, 1]", "S ~ Binomial(2, x)"]
claim = "E(S) <= 2"

[wrong]
given = "k in 1..3"
claim = "k <= 2"
erratum = "fails at 3"

[pair]
given = "A, B ~ Binomial(1, 1/2)"
claim = "P(A == B) == 1/2"
"""


def verdicts(cli, text):
    run = cli("check", "f.toml", "--json", "--effort", 0.1, files={"f.toml": LEMMAS + text})
    return {result["id"]: result for result in run.results}, run.code


def test_a_true_claim_can_rest_on_a_false_step(cli):
    results, code = verdicts(
        cli,
        """
        [theorem]
        given = "n in 1..3"
        claim = "n <= 3"
        [step]
        step_of = "theorem"
        claim = "n >= 1"
        uses = ["wrong"]
        """,
    )
    assert (results["theorem"]["verdict"], results["theorem"]["rests_on"], code) == ("proved", ["wrong"], 0)


@pytest.mark.parametrize(
    ("citation", "holds"),
    [
        ("small(x = 1/n, S = U)", True),
        ("small(x = 1/2, S = X[1])", True),
        ("small(x = 1/2, S = U)", False),
        ("small(x = 1/2, S = 2*C)", False),
        ("wrong(k = n)", True),
        ("wrong(k = n + 1)", False),
        ("wrong(k = 3/(n - 1))", False),
        ("wrong(k = i) for i in 0..n if i > 0", True),
        ("wrong(k = i) for i in 0..n", False),
        ("wrong(k = U + 1)", True),
        ("pair(A = C, B = D)", True),
        ("pair(A = C, B = C)", False),
        ("pair(A = C, B = 1 - C)", False),
    ],
)
def test_an_application_must_meet_ranges_laws_and_independence(cli, citation, holds):
    given = ["n in 1..3", "U ~ Binomial(2, 1/n)", "X ~ Multinomial(2, [1/2, 1/2])", "C, D ~ Binomial(1, 1/2)"]
    results, code = verdicts(cli, f"[c]\ngiven = {given}\nclaim = 'n > 0'\nuses = ['{citation}']")
    needs = f"c.needs.{citation.partition('(')[0]}"
    assert (results[needs]["verdict"] == "proved", needs not in results["c"]["rests_on"], code == 0) == (holds,) * 3


def test_later_applications_are_numbered_and_an_erratum_excuses_them(cli):
    results, code = verdicts(cli, "[c]\nclaim = '1 > 2'\nerratum = 'no'\nuses = ['wrong(k = 1)', 'wrong(k = 4)']")
    assert [results[name]["verdict"] for name in ("c.needs.wrong", "c.needs.wrong.2")] == ["proved", "refuted"]
    assert code == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[a]\nclaim = '1 < 2'\nuses = ['b']\n[b]\nclaim = '1 < 2'\nuses = ['a']", "a cycle: a -> b -> a"),
        ("[a]\nclaim = '1 < 2'\n[b]\nclaim = '1 < 2'\nstep_of = 'a'\nuses = ['a']", "a cycle"),
        ("[a]\ngiven = ''\nsetting = 'a'\n[b]\nclaim = '1 < 2'\nsetting = 'a'", "a cycle"),
        ("[a]\nclaim = '1 < 2'\nuses = ['smal']", "did you mean `small`"),
        ("[a]\nclaim = '1 < 2'\nrepairs = 'lemma4'", "`robustness.lemma4`"),
        ("[a]\nclaim = '1 < 2'\nsetting = 'small'", "not a setting"),
        ("[a]\nclaim = '1 < 2'\nuses = ['wrong(j = 1)']", "no parameter `j`"),
        ("[a]\nclaim = '1 < 2'\nuses = ['wrong()']", "no value for `k`"),
    ],
)
def test_bad_references(cli, text, words):
    run = cli("list", "f.toml", files={"f.toml": LEMMAS + text})
    assert run.code == 2
    assert words in run.err


CITED = """
[lazy]
given = ["x, y in R", "g(a, b, c) := a if a > 0 else (b if c else 0)", "g(x, 1/y, ln(y) > 0) > 0"]
claim = "y > 0"

[sets]
given = ["x in 1..3", "f(A, c) := ind(x in A and c) if x > 0 else 0", "f(1.., x > 1) >= 0", "h(c) := f(1..2, c)"]
claim = "x >= 1"

[urn]
given = ["N, K, n in 1..4", "H ~ Hypergeometric(N, K, n)"]
claim = "H <= N"

[coin]
given = ["n in 0..3", "q in R", "S ~ Binomial(n, q)"]
claim = "S <= n"
"""


@pytest.mark.parametrize(
    ("given", "citation", "wanted"),
    [
        ([], "lazy(x = 1, y = 0)", "undefined"),
        ([], "lazy(x = 1, y = -1)", "undefined"),
        ([], "lazy(x = 1, y = 2)", "proved"),
        (["a in 1..3"], "sets(x = a)", "proved"),
        (["S ~ Binomial(9, 1/2)"], "urn(N = 2, K = 3, n = 1, H = S)", "refuted"),
        (["X ~ Hypergeometric(4, 3, 2)"], "urn(N = 4, K = 2, n = 3, H = X)", "proved"),
        (["X ~ Hypergeometric(4, 3, 2)"], "urn(N = 4, K = 2, n = 2, H = X)", "refuted"),
        (["B ~ Binomial(0, 1/2)"], "coin(n = 0, q = 7, S = B + 0)", "refuted"),
        (["B ~ Binomial(0, 1/2)"], "coin(n = 0, q = 1/3, S = B)", "proved"),
        (["q in [0, 2]", "S ~ Binomial(3, q)"], "coin(n = 3)", "refuted"),
    ],
)
def test_a_citation_needs_defined_arguments_and_a_law_that_exists(cli, given, citation, wanted):
    results, _ = verdicts(cli, f"{CITED}[user]\ngiven = {given!r}\nclaim = '1 < 2'\nuses = ['{citation}']")
    assert results[f"user.needs.{citation.partition('(')[0]}"]["verdict"] == wanted
