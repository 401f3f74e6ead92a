"""The public Python interface. docs/python.md describes it, and nothing outside it is promised to stay."""

from __future__ import annotations

import inspect
import os
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any, NoReturn
from weakref import WeakValueDictionary

from proofcheck import limits
from proofcheck.audit import evaluation, modules, results, runner
from proofcheck.audit.entries import Entry
from proofcheck.audit.registry import Registry
from proofcheck.audit.restriction import restricted, shared_out
from proofcheck.audit.targets import select
from proofcheck.data import rademacher, robustness
from proofcheck.errors import InputError, Place, Undecided, Undefined
from proofcheck.evaluate.points import read_point
from proofcheck.evaluate.precise import precise_value
from proofcheck.language.assumptions import check_constants
from proofcheck.language.draft import Draft
from proofcheck.language.from_sympy import from_sympy
from proofcheck.language.nodes import Compare, Interval
from proofcheck.language.ranges import Ranges
from proofcheck.language.source import Source
from proofcheck.language.statements import handed_out
from proofcheck.language.sympy_input import Expression
from proofcheck.language.text import to_text
from proofcheck.report import notebook
from proofcheck.report.document import result_json
from proofcheck.report.terminal import audit_lines

__all__ = ["Claim", "InputError", "Result", "Undecided", "Undefined", "load", "rademacher_bounds", "robustness_bounds"]

# The latest claim of each id that a program still holds. Outside a claim file, this is what an id refers to.
_living: WeakValueDictionary[str, Claim] = WeakValueDictionary()
_NO_ID = (None, "")

rademacher_bounds = limits.deep_recursion()(rademacher.rademacher_bounds)
robustness_bounds = limits.deep_recursion()(robustness.robustness_bounds)
rademacher_bounds.__module__ = robustness_bounds.__module__ = __name__  # where pickle looks for them


class Claim:
    """For all values of the parameters that meet the hypotheses, this statement is true.

    The arguments are the keys of a claim file. `claim` and each line of `given` may be text or a sympy expression.
    """

    def __init__(
        self,
        id: str,
        *,
        claim: Any = None,
        given: Any = (),
        title: str = "",
        source: str = "",
        note: str = "",
        setting: str | Claim | None = None,
        step_of: str | Claim | None = None,
        uses: str | Claim | Iterable[str | Claim] = (),
        repairs: str | Claim | None = None,
        erratum: str = "",
        try_: Iterable[Mapping[str, Any]] = (),
        meta: Any = None,
    ) -> None:
        caller = (frame := inspect.currentframe()) and frame.f_back
        place = Place(caller.f_code.co_filename, caller.f_lineno) if caller else Place("<input>")
        if not all(isinstance(text, str) for text in (id, title, source, note, erratum)) or not id:
            raise InputError("the id, title, source, note and erratum of a claim are strings", place)
        lines = list(given) if isinstance(given, list | tuple) else [given]
        cited = [uses] if isinstance(uses, str | Claim) else list(uses)
        self._held = [other for other in (setting, step_of, repairs, *cited) if isinstance(other, Claim)]

        def text(value: Any) -> Source:
            return Source(value.id if isinstance(value, Claim) else value, f"{place} ({id})")

        @limits.deep_recursion()
        def formula(value: Any) -> Source:
            try:
                return text(value) if isinstance(value, str) else Expression.of(value, f"{place} ({id})")
            except InputError as error:
                raise InputError(error.message, error.place or place, error.hint) from None

        self._draft = draft = Draft(
            id,
            place,
            given=tuple(map(formula, lines)),
            claim=None if claim is None else formula(claim),
            title=title,
            source=source,
            note=note,
            erratum=erratum,
            setting=text(setting) if setting not in _NO_ID else None,
            step_of=text(step_of) if step_of not in _NO_ID else None,
            repairs=text(repairs) if repairs not in _NO_ID else None,
            uses=tuple(map(text, cited)),
            points=tuple(map(_texts, try_)),
        )
        if claim is None and (draft.step_of or draft.uses or draft.repairs or draft.erratum or draft.points):
            raise InputError(f"`{id}` has no `claim`", place, 'add an argument such as claim="exp(x) >= 1 + x"')
        with limits.deep_recursion():
            self._file = modules.collect(self._draft)
        self._loaded: Entry | None = None
        if self._file is None:
            if claim is not None and not (draft.setting or draft.step_of or draft.uses or draft.repairs):
                with limits.deep_recursion():
                    self._loaded = Registry({id: self._draft}).entry(id)
            _living[id] = self

    @property
    def id(self) -> str:
        return self._draft.id

    @property
    def title(self) -> str:
        return self._draft.title

    @cached_property
    @limits.deep_recursion()
    def statement(self) -> Any:
        """A sympy object that keeps the author's form. Its `doit()` gives ordinary sympy."""
        problem = self._entry().problem
        return handed_out(problem.statement, Ranges.of(problem.lines))

    @limits.deep_recursion()
    def evaluate(self, at: Mapping[str, Any] | None = None, *, digits: int = 30, part: str | None = None) -> Any:
        """The sides at a point as mpmath numbers; or the truth of a statement that is no comparison; or one definition.

        Raises `Undefined` where there is no value, and `Undecided` where none could be found.
        """
        if not 1 <= digits <= limits.DIGITS:
            raise InputError(f"digits must be from 1 to {limits.DIGITS:,}")
        varying, [request, *_] = evaluation.requests(self._entry().problem, self._values(at), part, digits)
        if varying:
            raise InputError(f"`{varying[0]}` must be given one value, not a range")
        node, point = request.part or request.problem.statement, read_point(request.problem, request.texts)
        if isinstance(node, Compare):
            return tuple(precise_value(request.problem.scope, side, point, digits) for side in node.sides)
        return precise_value(request.problem.scope, node, point, digits)

    @limits.deep_recursion()
    def latex(self, at: Mapping[str, Any] | None = None, *, part: str | None = None) -> str:
        """The statement, or one definition, with any values put in."""
        return evaluation.typeset(self._entry().problem, self._values(at), part)

    @limits.deep_recursion()
    def check(self, at: Mapping[str, Any] | None = None, *, effort: float = 1, seed: int = 0) -> Result:
        """Judge the claim, and what it leans on, in this process. `at` adds hypotheses."""
        whole = self._entry()
        entry = restricted(whole, shared_out([whole], self._values(at))[0])
        return Result(runner.check([entry], runner.Options(effort, seed))[entry])

    def _values(self, at: Mapping[str, Any] | None) -> dict[str, Source]:
        return _texts(at or {}, self._entry().problem.scope.declared)

    def _entry(self) -> Entry:
        if self._loaded and _living.get(self.id) is not self and not self._held:
            return self._loaded
        if self._draft.claim is None:
            raise InputError(f"`{self.id}` is a setting, not a claim", self._draft.place)
        others = self._file or {name: other._draft for name, other in _living.items()}
        return Registry({**others, **{other.id: other._draft for other in (*self._held, self)}}).entry(self.id)

    def __bool__(self) -> NoReturn:
        raise TypeError('a Claim is neither true nor false: test `claim.check().verdict == "proved"`')

    def __repr__(self) -> str:
        return f"Claim({self.id!r}, claim={self._draft.claim and self._draft.claim.text!r})"

    @limits.deep_recursion()
    def _repr_markdown_(self) -> str | None:
        return notebook.entry_markdown(self._entry()) if self._draft.claim else None


class Result:
    """The verdict on a claim. `str` gives the terminal's report, and `to_json` everything."""

    def __init__(self, result: results.Result) -> None:
        self._result = result
        self.id: str = result.entry.id
        self.verdict: str = result.judgement.verdict.value
        self.witness: dict[str, Any] | None = self.to_json()["witness"]
        self.rests_on: list[str] = [entry.id for entry in result.rests_on]

    @limits.deep_recursion()
    def to_json(self) -> dict[str, Any]:
        """This result as `proofcheck check --json` gives it."""
        return dict(result_json(self._result))

    def __bool__(self) -> NoReturn:
        raise TypeError(f'a Result is neither true nor false: test `.verdict == "proved"`; this one is {self.verdict}')

    @limits.deep_recursion()
    def __str__(self) -> str:
        return "\n".join(line.plain for line in audit_lines([self._result]))

    def __repr__(self) -> str:
        return f"<Result {self.id}: {self.verdict}>"

    @limits.deep_recursion()
    def _repr_markdown_(self) -> str:
        return notebook.result_markdown(self._result)


@limits.deep_recursion()
def load(*targets: str | os.PathLike[str]) -> dict[str, Claim]:
    """The claims that some targets name, by id. With no target, all bundled claims."""
    claims: dict[str, Claim] = {}
    for entry in select([os.fspath(target) for target in targets]).whole():
        if entry.id in claims:
            raise InputError(f"two of the files have a claim `{entry.id}`", entry.place, "load them one at a time")
        claim = claims[entry.id] = Claim.__new__(Claim)
        claim._draft = Draft(entry.id, entry.place, claim=Source(to_text(entry.problem.statement)), title=entry.title)
        claim._loaded, claim._held = entry, []
    return claims


@limits.deep_recursion()
def _texts(values: Mapping[str, Any], declared: Collection[str] = ()) -> dict[str, Source]:
    return {str(name): Source(_value_text(value, declared), f"the value of {name}") for name, value in values.items()}


def _value_text(value: Any, declared: Collection[str]) -> str:
    if isinstance(value, list | tuple | set | frozenset):
        items = ", ".join(_value_text(item, declared) for item in value)
        return f"[{items}]" if isinstance(value, list | tuple) else f"{{{items}}}"
    if isinstance(value, float):
        raise InputError(f"the float {value} is not exact", hint=f'write "{value}", or a Fraction')
    if isinstance(value, Integral) and not isinstance(value, bool):
        value = Fraction(int(value))
    if isinstance(value, str):
        return value
    check_constants(value, declared)
    if isinstance(node := from_sympy(value), Interval):
        raise InputError(f"the interval {node} is not a value", hint="give a number, a list, or a finite set")
    return to_text(node)
