"""What the user states about a text file, and what the reader says that it left out of one."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Literal, TypeAlias

from proofcheck.data.numbers import whole
from proofcheck.errors import InputError, Place, nearest

Options: TypeAlias = Mapping[str, object]

_CHARACTERS = {"tab": "\t", "\\t": "\t", "space": " "}
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}


@dataclass(frozen=True)
class Layout:
    """None leaves a matter to the reader. `owner` is the option that names the file, unless it is the main one."""

    owner: str = ""
    separator: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    header: bool | None = None
    skip: int = 0
    footer: int | None = None
    columns: tuple[str, ...] | None = None

    @classmethod
    def of(cls, options: Options | None, owner: str = "") -> Layout:
        known = [field.name for field in fields(cls) if field.name != "owner"]
        stated = {name: value for name, value in (options or {}).items() if value is not None}
        if unknown := [str(name) for name in stated if name not in known]:
            hint = nearest(unknown[0], known) or f"the keys are: {', '.join(known)}"
            raise InputError(f"a layout has no `{unknown[0]}`", hint=hint)

        def choice(name: str, pattern: str, wanted: str) -> str | None:
            text = _CHARACTERS.get(str(stated.get(name)), str(stated.get(name)))
            if name in stated and not re.fullmatch(pattern, text, re.IGNORECASE):
                raise InputError(f"must be {wanted}, not {stated[name]!r}", Place(name))
            return text.lower() if name in stated else None

        layout = cls(
            owner,
            choice("separator", r'[^\w"\r\n.+%-]', "`tab`, `space` or one sign that is no part of a number"),
            choice("decimal", "[.,]", "`.` or `,`"),
            choice("thousands", "[.,'_ ]", "`,`, `.`, `'`, `_` or `space`"),
            _ANSWERS.get(choice("header", "|".join(_ANSWERS), "`yes` or `no`") or ""),
            whole(str(stated.get("skip", 0)), "skip", 0),
            whole(str(stated["footer"]), "footer", 0) if "footer" in stated else None,
            _listed(stated["columns"]) if "columns" in stated else None,
        )
        if layout.decimal and layout.decimal == layout.thousands:
            raise InputError(f"`{layout.decimal}` cannot mark both decimals and thousands")
        return layout

    @property
    def stated(self) -> bool:
        return self != Layout(self.owner)

    @property
    def marks(self) -> tuple[str | None, str | None]:
        return self.decimal, self.thousands

    def chosen(self, names: Sequence[str]) -> list[int]:
        """The columns that the stated names, numbers and ranges stand for, counted from 0."""
        columns: list[int] = []
        for item in self.columns or ():
            named = [k for k, name in enumerate(names) if name == item]
            span = re.fullmatch("([0-9]{1,9})(-([0-9]{0,9}))?", item)
            if len(named) > 1 or (span and named and named != [int(span[1]) - 1]):
                hint = f"a range always counts from the left, as in {self.choosing(named[:1])}"
                raise InputError(f"`{item}` may mean more than one column", Place("columns"), hint)
            first, last = (int(span[1]), int(span[3] or len(names) if span[2] else span[1])) if span else (0, 0)
            if not named and not 1 <= first <= last <= len(names):
                hint = nearest(item, names) or f"the columns count from 1 to {len(names)}"
                raise InputError(f"there is no column `{item}`", Place("columns"), hint)
            columns += named or range(first - 1, last)
        if len(set(columns)) < len(columns):
            raise InputError("a column is chosen twice", Place("columns"))
        return columns

    def choosing(self, columns: Iterable[int]) -> str:
        return self.option("columns", ",".join(f"{run.start + 1}-{run.stop}" for run in runs(columns)))

    def option(self, name: str, value: object) -> str:
        """The words to type, to state something of this file."""
        value = {" ": "space", "\t": "tab"}.get(str(value), value)
        return f"--{name} {shlex.quote(f'{self.owner}={value}' if self.owner else str(value))}"


def _listed(columns: object) -> tuple[str, ...]:
    items = columns if isinstance(columns, Sequence) and not isinstance(columns, str) else str(columns).split(",")
    names = tuple(str(item).strip() for item in items)
    if not names or not all(names):
        raise InputError("must list names, numbers or ranges, such as `loss,2,4-6`", Place("columns"))
    return names


@dataclass(frozen=True)
class Omission:
    """Rows or columns that were left out for one reason. They count from 1, and a row's number is its line's."""

    axis: Literal["row", "column"]
    numbers: tuple[int, ...]
    reason: str
    text: str = ""  # what stood there, in a header or a title

    @classmethod
    def grouped(cls, axis: Literal["row", "column"], reasons: Mapping[int, str]) -> list[Omission]:
        numbers = sorted(reasons)
        kinds = dict.fromkeys(map(reasons.__getitem__, numbers))
        return [cls(axis, tuple(k for k in numbers if reasons[k] == reason), reason) for reason in kinds]


@dataclass(frozen=True)
class LeftOut:
    """All of one text file that did not become a number of the table."""

    file: str
    omissions: tuple[Omission, ...]


def runs(numbers: Iterable[int]) -> list[range]:
    """The numbers, as runs of consecutive ones."""
    found: list[range] = []
    for number in numbers:
        start = found.pop().start if found and found[-1].stop == number else number
        found.append(range(start, number + 1))
    return found
