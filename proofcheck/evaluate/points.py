"""Points: reading them, writing them, and testing them against the `given` lines."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from proofcheck.arithmetic.digits import decimal, fraction
from proofcheck.arithmetic.order import as_rational
from proofcheck.errors import InputError, Undecided, Undefined, nearest
from proofcheck.evaluate.exact import Evaluator
from proofcheck.evaluate.reductions import settled
from proofcheck.evaluate.values import Domain, Point, Runs, Value
from proofcheck.language.problem import Hypothesis, Line, Problem
from proofcheck.language.reader import Reader
from proofcheck.language.source import Source
from proofcheck.language.text import line_text


def unmet_line(problem: Problem, evaluator: Evaluator) -> Line | None:
    """The first line that the evaluator's point does not meet. A line that is undefined there is not met."""
    unknowns = {unknown.name: unknown for unknown in problem.unknowns}
    for line in problem.lines:
        try:
            if isinstance(line, Hypothesis):
                if not settled(evaluator.value(line.condition)):
                    return line
            elif line.name in unknowns and evaluator.cells[line.name].value not in evaluator.domain(
                unknowns[line.name]
            ):
                return line
        except Undefined:
            return line
    return None


def read_point(problem: Problem, texts: Mapping[str, Source]) -> dict[str, Value]:
    """The values of some variables, each checked against its declared range if the others given determine that.

    A text may mention the variables declared before its own.
    """
    reader, scope = Reader(problem.lines), problem.scope
    variables = list(Evaluator(scope).cells)
    for name, text in texts.items():
        if name not in variables:
            defined = name in scope.declared
            message = f"`{name}` is {'a definition, not' if defined else 'not'} a parameter of this claim"
            hint = nearest(name, variables) or f"its variables are: {', '.join(variables) or 'none'}"
            raise InputError(message, text.place(), hint)
    point: dict[str, Value] = {}
    for name in filter(texts.__contains__, variables):
        text, line = texts[name], scope.declared[name]
        node = reader.expression(text)
        reader.kinds.expect(node, reader.kinds.of_name[name], {})
        if missing := sorted(scope.variables(node) - point.keys()):
            raise InputError(
                f"the value of `{name}` needs a value for `{missing[0]}`, declared before it", text.place()
            )
        evaluator = Evaluator(scope, point)
        try:
            point[name] = evaluator.value(node)
        except (Undefined, Undecided) as error:
            raise InputError(f"`{name}` is given no value: {error}", text.place()) from None
        needed = frozenset().union(*map(scope.variables, getattr(line, "arguments", None) or (line.domain,)))  # type: ignore[union-attr]
        try:
            outside = needed <= point.keys() and point[name] not in evaluator.domain(line)  # type: ignore[arg-type]
        except Undefined:
            outside = True
        except Undecided as error:
            raise InputError(f"cannot tell whether `{name}` is in its range: {error}", text.place()) from None
        if outside:
            raise InputError(f"this value of `{name}` is outside its range", text.place(), line_text(line))
    return point


def is_rational(value: Value) -> bool:
    if isinstance(value, Runs):
        return all(is_rational(x) for _, x in value.runs)
    if isinstance(value, Domain) and value.size is None:
        return False
    return all(map(is_rational, value)) if isinstance(value, tuple | Domain) else as_rational(value) is not None


def value_json(value: Value) -> Any:
    """A value with its numbers as strings. A vector or a set is a list."""
    if isinstance(value, Runs):
        return {"runs": [[fraction(count), value_json(x)] for count, x in value.runs]}
    if isinstance(value, tuple | Domain):
        return [value_json(x) for x in value]
    return decimal(value) if (exact := as_rational(value)) is None else fraction(exact)


def value_text(value: Value) -> str:
    """A value in the claim language. It reads back the same if it is rational."""
    if isinstance(value, Runs):
        return f"runs({', '.join(f'({fraction(count)}, {value_text(x)})' for count, x in value.runs)})"
    if isinstance(value, tuple | Domain):
        return ("[%s]" if isinstance(value, tuple) else "{%s}") % ", ".join(map(value_text, value))
    return str(value_json(value))


def point_texts(point: Point) -> dict[str, str]:
    return {name: value_text(value) for name, value in point.items()}
