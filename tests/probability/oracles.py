"""Holds every method to plain enumeration, on expressions made at random."""

from __future__ import annotations

from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from proofcheck.arithmetic import order
from proofcheck.arithmetic.real import Infinite, Real, enclosure
from proofcheck.errors import Undecided, Undefined
from proofcheck.evaluate import meter, methods, outcomes, plans, statistics
from proofcheck.evaluate.classes import classes
from proofcheck.evaluate.enumeration import by_enumeration
from proofcheck.evaluate.exact import Evaluator
from proofcheck.evaluate.graph import Declined
from proofcheck.language.reader import read_problem
from proofcheck.probability import levels
from proofcheck.probability.laws import Sample

UNDEFINED = "undefined"
_AVERAGE = methods.average


def evaluated(given, text, limit=5_000_000):
    """The value of a closed expression, and the evaluator that found it."""
    problem = read_problem(given.replace(";", "\n"), f"{text} <= 1")
    evaluator = Evaluator(problem.scope, limit=limit)
    return evaluator.value(problem.statement.sides[0]), evaluator


def outcome(compute):
    try:
        return compute()
    except Undefined:
        return UNDEFINED


def agree(found, wanted):
    if isinstance(found, str | Infinite) or isinstance(wanted, str | Infinite):
        return found == wanted
    if not isinstance(found, Real) and not isinstance(wanted, Real):
        return order.compare(found, wanted) == 0
    a, b = enclosure(found, 192), enclosure(wanted, 192)
    return a.overlaps(b) and a.rad() < 1e-30 * (1 + abs(b)) + 2 * b.rad()


@contextmanager
def enumerating():
    with patch.object(methods, "average", by_enumeration):
        yield


def _ways(task):
    """Each way to the average that applies, cheap or not, as a name and a function."""
    yield "chosen", lambda: _AVERAGE(task)
    if (smaller := methods.fewer(task)) is not task:
        yield "partitions", lambda: by_enumeration(smaller)
    (name, law), *others = task.laws.items()
    tallies = classes(task, name, law) if isinstance(law, Sample) and not others else None
    for found in [None, tallies] if tallies and tallies.symmetry.by_rows else [None]:
        account = meter.Meter(task.evaluator)
        try:
            offered = outcome(methods.traced(task, found, account).plans)
        except Undefined:
            offered = UNDEFINED
        except (Declined, Undecided):
            continue
        if offered is UNDEFINED:
            yield "planning", lambda: UNDEFINED
            continue
        for plan in offered:
            name = plan.method + ("" if plan.exact else " in balls") + (" by tallies" if found else "")
            yield name, lambda plan=plan, account=account: account.result(plan)


def compare_methods(given, text):
    """Assert that all methods agree with enumeration on the outermost average. Returns those that applied."""
    used = Counter()

    def checked(task):
        if not task.laws:
            return 0
        with enumerating():
            wanted = outcome(lambda: by_enumeration(task))
        with patch.object(methods, "average", _AVERAGE):
            for name, compute in _ways(replace(task)):
                try:
                    found = outcome(compute)
                except (Declined, Undecided):
                    continue
                assert agree(found, wanted), f"{name}: {found}, not {wanted}, for {text} given {given}"
                used[name] += 1
        used[UNDEFINED] += wanted is UNDEFINED
        return 0

    with (
        patch.multiple(methods, average=checked, FEW_OUTCOMES=0, _FEW_IRRATIONAL=0, _cost=lambda *_: float("inf")),
        patch.object(plans, "_CHEAP", -1),
        patch.multiple(levels, _ALWAYS_TABULATED=2, _EVER_TABULATED=3, _LONGEST_ROW=4),
        patch.object(statistics, "_LONG", 3),
        patch.object(meter, "_FOR_LOOKING", 10**6),
        patch.object(outcomes, "_BLOCK", 7),
        patch.object(outcomes, "_SMALLEST_BLOCK", 7),
    ):
        try:
            evaluated(given, text)
        except Undecided:
            used["undecided"] += 1
    return used


class Writer:
    """Random claims whose values are small, so that ties are common."""

    def __init__(self, random):
        self.random = random

    def one(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def constant(self):
        return self.one("0", "1", "1", "2", "3", "1/2", "1/3", "(-1)", "3/2", "sqrt(2)", "ln(2)", "5", "2^70", "1/4")

    def relation(self):
        return self.one("<", "<=", ">", ">=", "<=", ">=", "==", "!=")

    def probabilities(self, cells):
        weights = [self.one("0", "1", "1", "1", "2", "3") for _ in range(cells - 1)] + [self.one("1", "1", "2")]
        if self.random.random() < 0.1:
            weights[-1] = "sqrt(2)"
        return f"[{', '.join(f'{w}/({chr(43).join(weights)})' for w in weights)}]"

    def function(self, x, depth=1):
        """Of one number. Some are undefined at some values, with a guard or without."""
        if depth > 1:
            x = self.function(x, depth - 1)
        c = self.constant
        return self.one(
            x, x, x,
            lambda: f"({x} - {c()})", lambda: f"({c()}*{x})", lambda: f"abs({x} - {c()})", lambda: f"({x} - {c()})^2",
            lambda: f"ind({x} {self.relation()} {c()})", lambda: f"max({x}, {c()})", lambda: f"min({x}, {c()})",
            f"sqrt(abs({x}))", f"floor({x}/2)", f"xlogy(abs({x}), abs({x}))", f"(1/(1 + {x}^2))", f"({x})^3",
            f"(0 if {x} == 0 else 1/{x})", f"(ln({x}) if {x} > 0 else 0)", f"ind({x} in {{0, 2}})",
            lambda: self.one(f"(1/{x})", f"sqrt({x})", f"ln({x} + 1)", f"(0/{x})", f"first(1, 1/{x})", f"xlogy(1, {x})",
                             f"[{x}, 1/{x}][1]", f"(1/{x} - 1/{x})", f"exp(min({x}, 3))",
                             f"log2(1 + sqrt(abs({x})))", f"log({x}, 3)", f"exp(-sqrt(2)*{x}^2)",
                             f"kl(1/(1 + {x}^2), 1/2)"),
        )  # fmt: skip

    def reduction(self, entry, clause):
        """A number, from terms that `entry` writes."""
        term, test = self.function(entry(), self.one(1, 1, 2)), f"{entry()} {self.relation()} {self.constant()}"
        return self.one(
            f"sum({term} {clause})", f"sum({term} {clause})", f"sum({term} {clause} if {test})",
            f"max({term} {clause})",
            f"count({test} {clause})", f"min({term} {clause})", f"max(({term} {clause} if {test}), default=0)",
            f"min({term} {clause} if {test})", f"prod(1 + ind({test}) {clause})", f"sum({entry()} {clause})",
        )  # fmt: skip

    def event(self, number, entry, clause, depth=1):
        def smaller():
            return self.event(number, entry, clause, depth - 1)

        def compared(x):
            return f"{x} {self.relation()} {self.constant()}"

        simple = (
            lambda: compared(number()), lambda: compared(number()), lambda: compared(self.function(number())),
            lambda: f"{number()} {self.relation()} {number()}", lambda: f"1 <= {number()} < 3",
            lambda: f"{self.one('all', 'any')}({compared(self.function(entry()))} {clause})",
            lambda: f"all({compared(self.function(entry()))} {clause} if {compared(entry())})",
        )  # fmt: skip
        joined = (lambda: f"not ({smaller()})", lambda: f"({smaller()}) {self.one('and', 'or')} ({smaller()})")
        return self.one(*simple, *(joined if depth else ()))

    def average(self, number, entry, clause):
        return self.one(
            lambda: f"P({self.event(number, entry, clause)})",
            lambda: f"P({self.event(number, entry, clause)})",
            lambda: f"E({self.function(number())})",
            lambda: f"E({number()} {self.one('+', '*', '-')} {number()})",
        )

    def counts(self):
        n, cells = self.one(0, 1, 2, 3, 4, 5, 5, 6), self.one(2, 3, 3, 4, 4)
        given = f"n := {n}; K := {cells}; p := {self.probabilities(cells)}; X ~ Multinomial(n, p); first(a, b) := a"
        given += "; T := {i for i in 1..K if X[i] >= 1}"

        def entry():
            return self.one("X[i]", "X[i]", "(X[i] - n*p[i])", "(i*X[i])", "(p[i]*X[i])", "(X[i]/2)", "ind(i in T)")

        def number():
            clause = self.one("for i in 1..K", "for i in 1..K", "for i in 1..K", "for i in T", "for i in 2..K")
            return self.one(*[lambda: self.reduction(entry, clause)] * 5, "size(T)", "X[1]", "(X[1]*X[K])")

        return given, self.average(number, entry, "for i in 1..K")

    def cells(self):
        """One statistic of all the cells, against a threshold that it often takes or nearly takes."""
        n, cells = self.one(3, 4, 6, 7), self.one(3, 4, 5)
        given = f"n := {n}; K := {cells}; p := {self.probabilities(cells)}; X ~ Multinomial(n, p)"
        term = self.one(
            "abs(X[i] - n*p[i])", "(X[i] - 1)^2", "(sqrt(X[i]) - sqrt(n*p[i]))^2", "xlogy(X[i], X[i])", "sqrt(X[i])",
            "ind(X[i] >= 1)", "ind(X[i] == 1)", "n*p[i]*ind(X[i] == 0)", "(2 - i)*X[i]", "X[i]^2/(10^18 + i)*10^18",
            "n*kl(X[i]/n, 1/3)",
        )  # fmt: skip
        whole = f"{self.one('sum', 'sum', 'sum', 'max')}({term} for i in {self.one(1, 1, 2)}..K)"
        whole = self.one(whole, whole, whole, f"sqrt({whole})", f"exp({whole})", f"abs({whole} - 2)")
        threshold = self.one("0", "1", "2", "2", "3", "4", "5/2", "2*ln(2)", "1 + sqrt(2)", "7")
        return given, self.one(*[f"P({whole} {self.relation()} {threshold})"] * 5, f"E({whole})")

    def single(self):
        law = self.one(
            f"Binomial({self.one(0, 1, 7, 40)}, {self.one('0', '1', '1/2', '1/3', '9/10', '1/sqrt(2)')})",
            f"Hypergeometric({self.one(9, 30)}, {self.one(0, 3, 8, 9)}, {self.one(1, 5, 9)})",
        )
        given = f"S ~ {law}; H ~ {self.one('Binomial(3, 1/4)', 'Hypergeometric(7, 3, 5)')}; first(a, b) := a"

        def number():
            return self.function(self.one("S", "S", "S", "S", "(S - 2*H)"))

        return given, self.average(number, lambda: "(S - i)", "for i in 1..2")

    def draws(self):
        m = self.one(1, 2, 3, 3, 4)
        given = f"m := {m}; z ~ Sample(m, {self.probabilities(self.one(2, 3))}); s ~ Signs(m); b ~ Coins(m, 1/3)"
        given += "; t ~ Signs(2, m); F := [1, 0, 1/2]; a := [1 + ind(i > 2) for i in 1..m]; first(a, b) := a"
        given += "; loss(i) := F[z[i]]; dot(v) := sum(v[i]*a[i] for i in 1..m)"
        entries = self.one(
            ("z[i]", "loss(i)", "(a[i]*z[i])"), ("s[i]", "(a[i]*s[i])"), ("b[i]", "(b[i] - dot(b)/m)", "dot(a)"),
            ("(s[i]*F[z[i]])", "z[i]", "E(abs(sum(s[j]*z[j] for j in 1..m)), s)"), ("t[1, i]", "t[2, i]"),
            ("(t[1, i]*t[2, i])", "t[1, i]"), ("(i*b[i])", "b[i]", "b[1]"),
            ("count(z[i] == z[j] for j in 1..m if j != i)",),
            ("size({z[j] for j in 1..m})", "z[i]"), ("max(sum(t[l, j] for j in 1..m) for l in 1..2)",),
        )  # fmt: skip

        def entry():
            return self.one(*entries)

        clause = self.one(*["for i in 1..m"] * 6, "for i in 2..m")
        return given, self.average(lambda: self.reduction(entry, clause), entry, clause)

    def walk(self):
        n = self.one(3, 4, 5, 6)
        law = self.one("Signs(n)", "Coins(n, 1/3)", "Coins(n, 1/sqrt(2))", "Sample(min(n, 4), [1/2, 0, 1/6, 1/3])")
        rise = self.one("x[j]", "x[j]", "x[j] - 1/3", "j*x[j]", "ind(x[j] == 1)", "-x[j]/2", "ind(j != 2)*x[j]")
        total = self.one(f"sum({rise} for j in 1..i)", f"sum({rise} for j in 1..size(x) if j <= i)")
        given = f"n := {n}; x ~ {law}; S(i) := {total}; first(a, b) := a"

        def entry():
            return self.one("S(i)", "S(i)", "(S(i)/i)", "(S(i) - i/2)", f"(2*{total})", "(S(i)*x[i])", "S(i - 1)")

        clause = "for i in 1..size(x)"
        return given, self.average(lambda: self.one(*[self.reduction(entry, clause)] * 4, "S(size(x))"), entry, clause)
