"""The functions of the language. Everything known about one function stands in its entry."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import mpmath as mp
import numpy as np

from proofcheck.arithmetic import elementary, order, special
from proofcheck.arithmetic.real import Number


@dataclass(frozen=True)
class Function:
    """One function of real arguments.

    `exact` decides, and raises `Undefined` outside the domain. `mpmath` is the independent replay, and may assume
    the domain. `numpy` only guides the search, and gives NaN outside the domain. `latex` has #1 and #2 for the
    arguments; without it the function is set as its name before brackets. `sympy` names its counterpart there.

    The remaining fields are in the claim language, with x and y for the arguments: `domain` is where the function is
    finite, `equals` defines it by other functions, and `derivatives` are its partial derivatives inside the domain.
    """

    name: str
    exact: Callable[..., Number]
    mpmath: Callable[..., Any]
    numpy: Callable[..., Any]
    arity: tuple[int, int | None] = (1, 1)
    latex: str | None = None
    sympy: str | None = None
    domain: str | None = None
    equals: str | None = None
    derivatives: tuple[str | None, ...] = ()


def _scipy(name: str) -> Callable[..., Any]:
    """A function of scipy.special, which is slow to import and seldom needed."""
    return lambda *arguments: getattr(importlib.import_module("scipy.special"), name)(*arguments)


def _float_ln(x: Any) -> Any:
    return np.log(np.where(x > 0, x, np.nan))


def _float_xlogy(x: Any, y: Any) -> Any:
    return np.where(x == 0, y * 0, x * np.log(y))


def _float_kl(a: Any, b: Any) -> Any:
    inside = (np.minimum(a, b) >= 0) & (np.maximum(a, b) <= 1)
    ones = np.where(a == 0, 0, a * (np.log(a) - np.log(b)))
    zeros = np.where(a == 1, 0, (1 - a) * (np.log1p(-a) - np.log1p(-b)))
    return np.where(inside, ones + zeros, np.nan)


def _float_gamma(x: Any) -> Any:
    return np.where((x <= 0) & (x == np.round(x)), np.nan, _scipy("gamma")(x))


def _float_binomial(n: Any, k: Any) -> Any:
    return np.where((k < 0) | (k > n), np.where(k == np.round(k), 0, np.nan), _scipy("binom")(n, k))


def _float_floor(x: Any) -> Any:
    """Rounding error must not move a whole number down."""
    return np.floor(x + 1e-13 * np.minimum(np.abs(x), 1e9))


def _mp_xlogy(x: Any, y: Any) -> Any:
    return x * mp.log(y) if x else mp.mpf(0)


def _mp_kl(a: Any, b: Any) -> Any:
    return _mp_xlogy(a, a) - _mp_xlogy(a, b) + _mp_xlogy(1 - a, 1 - a) - _mp_xlogy(1 - a, 1 - b)


_TABLE = [
    Function(
        "sqrt", elementary.sqrt, mp.sqrt, np.sqrt,
        latex=r"\sqrt{#1}", sympy="sqrt", domain="x >= 0", equals="x^(1/2)",
    ),
    Function("exp", elementary.exp, mp.exp, np.exp, sympy="exp", derivatives=("exp(x)",)),
    Function("ln", elementary.ln, mp.log, _float_ln, sympy="log", domain="x > 0", derivatives=("1/x",)),
    Function(
        "log", elementary.log, mp.log, lambda x, y=np.e: _float_ln(x) / np.where(y == 1, np.nan, _float_ln(y)),
        arity=(1, 2), sympy="log", domain="x > 0 and y > 0 and y != 1", equals="ln(x)/ln(y)",  # y is e if left out
    ),
    Function(
        "log2", lambda x: elementary.log(x, 2), lambda x: mp.log(x, 2), lambda x: np.log2(np.where(x > 0, x, np.nan)),
        domain="x > 0", equals="ln(x)/ln(2)",
    ),
    Function(
        "abs", elementary.absolute, abs, np.abs,
        latex=r"\left|#1\right|", sympy="Abs", equals="x if x >= 0 else -x",
    ),
    Function("sign", order.sign, mp.sign, np.sign, sympy="sign", equals="1 if x > 0 else -1 if x < 0 else 0"),
    Function(
        "floor", elementary.floor, mp.floor, _float_floor,
        latex=r"\left\lfloor #1\right\rfloor", sympy="floor",
    ),
    Function(
        "ceil", elementary.ceil, mp.ceil, lambda x: -_float_floor(-x),
        latex=r"\left\lceil #1\right\rceil", sympy="ceiling", equals="-floor(-x)",
    ),
    Function(
        "min", lambda *x: order.minimum(x), min, lambda *x: reduce(np.minimum, x),
        arity=(2, None), sympy="Min", equals="x if x <= y else y",
    ),
    Function(
        "max", lambda *x: order.maximum(x), max, lambda *x: reduce(np.maximum, x),
        arity=(2, None), sympy="Max", equals="x if x >= y else y",
    ),
    Function(
        "factorial", special.factorial, mp.factorial, lambda x: _float_gamma(x + 1),
        sympy="factorial", domain="x > -1 or x != floor(x)", equals="gamma(x + 1)",
    ),
    Function(
        "binomial", special.binomial, lambda n, k: mp.binomial(n, k) if 0 <= k <= n else mp.mpf(0), _float_binomial,
        arity=(2, 2), latex=r"\binom{#1}{#2}", sympy="binomial", domain="0 <= y <= x or y == floor(y)",
        equals="gamma(x + 1)/(gamma(y + 1)*gamma(x - y + 1)) if 0 <= y <= x else 0",
    ),
    Function("gamma", special.gamma, mp.gamma, _float_gamma, sympy="gamma", domain="x > 0 or x != floor(x)"),
    Function(
        "uppergamma", special.uppergamma, mp.gammainc, lambda a, x: _scipy("gammaincc")(a, x) * _float_gamma(a),
        arity=(2, 2), sympy="uppergamma", domain="y > 0 or x > 0 and (y == 0 or x == floor(x))",
        derivatives=(None, "-y^(x - 1)*exp(-y)"),
    ),
    Function("erf", special.erf, mp.erf, _scipy("erf"), sympy="erf", derivatives=("2*exp(-x^2)/sqrt(pi)",)),
    Function(
        "erfc", special.erfc, mp.erfc, _scipy("erfc"),
        sympy="erfc", equals="1 - erf(x)", derivatives=("-2*exp(-x^2)/sqrt(pi)",),
    ),
    Function("Phi", special.normal_cdf, mp.ncdf, _scipy("ndtr"), equals="erfc(-x/sqrt(2))/2"),
    Function("sin", elementary.sin, mp.sin, np.sin, sympy="sin", derivatives=("cos(x)",)),
    Function("cos", elementary.cos, mp.cos, np.cos, sympy="cos", derivatives=("-sin(x)",)),
    Function("tan", elementary.tan, mp.tan, np.tan, sympy="tan", domain="cos(x) != 0", equals="sin(x)/cos(x)"),
    Function("atan", elementary.atan, mp.atan, np.arctan, sympy="atan", derivatives=("1/(1 + x^2)",)),
    Function("sinh", elementary.sinh, mp.sinh, np.sinh, sympy="sinh", equals="(exp(x) - exp(-x))/2"),
    Function("cosh", elementary.cosh, mp.cosh, np.cosh, sympy="cosh", equals="(exp(x) + exp(-x))/2"),
    Function("tanh", elementary.tanh, mp.tanh, np.tanh, sympy="tanh", equals="1 - 2/(exp(2*x) + 1)"),
    Function(
        "xlogy", elementary.xlogy, _mp_xlogy, _float_xlogy,
        arity=(2, 2), domain="x == 0 or y > 0", equals="0 if x == 0 else x*ln(y)",
    ),
    Function(
        "kl", elementary.kl, _mp_kl, _float_kl,
        arity=(2, 2), domain="0 <= x <= 1 and (0 < y < 1 or x == y)",
        equals="xlogy(x, x) - xlogy(x, y) + xlogy(1 - x, 1 - x) - xlogy(1 - x, 1 - y)",
    ),
]  # fmt: skip

FUNCTIONS = {function.name: function for function in _TABLE}
