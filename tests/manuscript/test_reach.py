"""How far an operator or a condition reaches does not turn on which letters happen to be declared."""

import pytest
from manuscript.meanings import means
from manuscript.test_formulas import display, only, rows

SHARED = "\n% proofcheck-all: i, j in 1..K\n% proofcheck-all: k in 0..n\n% proofcheck-all: v := q*(1 - q)"

REFUSED = r"""
\sum_{i=1}^K p_i \wedge r_i \le 1                               inside this operator
1 \ge 2 \sum_i p_i \wedge 1                                     inside this operator
\max_i p_i \vee r_i \le 1                                       inside this operator
\mathbb{E} S \wedge 1 \le 1                                     inside this operator
{\textstyle\sum_{i=1}^K p_i} + r_i \le 1                        what runs over i
\textcolor{red}{\sum_{i=1}^K p_i} r_i \le 1                     what runs over i
\sum_{i \ne j} p_i p_j \le 1                                    a second index
\max_{l < j} |p_l - p_j| \le 1                                  a second index
\sum_{1 \le l < j \le K} lj \ge 0                               a second index
\sum_{1 \le l \le m \le n} lm > 0                               a second index
\max_{x > 0, y \le x} y/x = 1                                   a second index
\sum_{i \ne j} p_i p_j = 1 - \sum_j p_j^2                       a second index
\sum_{l \in [K], m > 2} p_l \le 1                               a second index
\max_{q \le 1/2} q^2 \le 1/4                                    one end
\max_{q \ge 1/2} q \le 1                                        one end
\sum_{k \ge 1} k \le n^2                                        one end
\min_{k \in [0, n]} |k - 1/2| = 1/2                             integers
\mathbb{E}[S - nq][S - nq] = nv                                 one expectation
\mathbb{E}(S - 1)/(S + 1) \le 1                                 one expectation
\mathbb{E}(1 + x) y S \ge 0                                     one expectation
\mathbb{E}[S]_+ \ge 0                                           can be read as
\mathbb{E}_{Y, S \sim \mathrm{Bin}(n, q)}[Y] = nq               the declared law
\mathbb{E} S = nq, \quad v \le 1/8                              a second statement
\mathbb{E} S = nq, \quad n \ge 1, \quad S \le 1                 a second statement
v \le q/2 \quad \text{where } v = q/2                           the declared `v
e^x \ge 1 \text{ for } x \ge 0, \text{ and } e^x \le 2          a second statement
e^x \ge 1 \text{ for } x \ge 0; \quad x^2 \le 1                 a second statement
e^x \ge 1. \quad x \le 1                                        a second statement
x^2 \le x \quad \text{by Lemma 2 under the event}               not understood
x^2 \le x \quad \text{(by Jensen, in expectation)}              not understood
x \le y \quad (2n)                                              no relation
"""

READ = r"""
1 \wedge \sum_i p_i \le 1                       min(1, sum(p[i] for i in 1..K)) <= 1
\max_i p_i \vee 1 \ge 1                         max(max(p[i] for i in 1..K), 1) >= 1
\mathbb{E}[S] \wedge 1 \le 1                    min(E(S), 1) <= 1
\sum_{i \ne j} p_i = 1 - p_j                    sum(p[i] for i in 1..K if i != j) == 1 - p[j]
\sum_{i < j} p_i p_j < 1 \quad \forall j        sum(p[i]*p[j] for i in 1..K if i < j) < 1
\sum_{1 \le i < j \le K} 1 < K^2                sum(1 for i in 1..K for j in 1..K if 1 <= i < j <= K) < K^2
\sum_{1 \le l, j \le K} p_l p_j = 1             sum(p[l]*p[j] for l in 1..K for j in 1..K) == 1
\max_{x, y > 0} xy > x                          max(x*y for x in (0, oo) for y in (0, oo)) > x
\sum_{n, m \ge 1} 2^{-n-m} = 1                  sum(2^(-n - m) for n in 1.. for m in 1..) == 1
\sum_{l \in [K], l \le m} p_l < 2               sum(p[l] for l in 1..K if l <= m) < 2
\sum_{k \le m} k/m > 0                          sum(k/m for k in 0..m) > 0
\mathbb{E}(S - 1)/n < 1                         E(S - 1)/n < 1
v < 1 \quad \text{where } v = q(1 - q)          v < 1
x \le y \quad \text{(definition of $y$)}        x <= y
"""


@pytest.mark.parametrize(("latex", "message"), rows(REFUSED))
def test_a_refusal(read, latex, message):
    manuscript = display(read, latex, SHARED)
    assert not manuscript.drafts, manuscript.drafts[0].claim.text
    assert message in manuscript.errors[0][1].message


@pytest.mark.parametrize(("latex", "expected"), rows(READ))
def test_a_reading(read, latex, expected):
    draft = only(display(read, latex, SHARED))
    assert means(draft, expected), draft.claim.text


def test_a_letter_that_the_display_declares_alone_is_fixed(read):
    draft = only(display(read, r"\sum_{i \ne j} p_i p_j < 1", "j in 1..K"))
    assert means(draft, "sum(p[i]*p[j] for i in 1..K if i != j) < 1")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (r"x \le 1", r"\stackrel{(a)}{\le} 0", "x <= 1 <= 0"),
        (r"x \le 1", r"\label{b} \textcolor{red}{\le} 0", "x <= 1 <= 0"),
        (r"x \le (x)_+", r"x^2 \ge 5", "x <= max(x, 0)"),
    ],
)
def test_which_display_continues_another(read, first, second, expected):
    assert only(read(f"% proofcheck: x in [0, 1]\n\\[ {first} \\]\n\\[ {second} \\]")).claim.text == expected
