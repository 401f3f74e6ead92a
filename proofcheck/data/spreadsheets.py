"""Tables from text. Every separator and notation that the file allows is tried, and the readings must agree.

Nothing is guessed: where a file has two readings, the error names the options that choose between them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from proofcheck.data.layouts import Layout
from proofcheck.data.numerals import GROUPERS
from proofcheck.data.sheets import ONE_COLUMN, Sheet
from proofcheck.data.tables import Floats, Table
from proofcheck.decoding import decode
from proofcheck.errors import InputError

_LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")
_INDEX = re.compile(r"(.*[ _.])?(id|idx|index)|row|no\.?|nr\.?|#|level_\d+", re.IGNORECASE)


def read_spreadsheet(content: bytes, name: str, layout: Layout, *, labels: bool = False) -> Table:
    lines = _LINE.findall(text := decode(content, name))
    layout = replace(layout, separator=layout.separator or Sheet.named_separator(text))
    readings: list[Sheet] = []
    faults: list[tuple[tuple[int, int], InputError]] = []
    for candidate in _layouts(text, layout):
        sheet = Sheet(lines, name, candidate)
        try:
            sheet.read()
        except InputError as error:
            faults.append((sheet.progress, error))
            continue
        in_use = candidate.separator in (layout.separator, ONE_COLUMN, *lines[sheet.lines[0] - 1].strip(" "))
        if in_use and not any(np.array_equal(sheet.values, other.values) for other in readings):
            readings.append(sheet)
    if not readings:
        raise max(faults, key=lambda fault: fault[0])[1]
    sheet = _only_reading(readings, layout)
    _check_first_row(sheet, layout)
    _check_title(sheet, layout)
    _check_columns(sheet, layout)
    return Table(sheet.labels() if labels else sheet.values, name, sheet.lines, sheet.columns, sheet.left_out())


def _layouts(text: str, stated: Layout) -> Iterator[Layout]:
    """What the user stated, completed with each of the signs that the text holds."""
    found = [sign for sign in "\t;|, " if sign in text and (sign not in stated.marks or '"' in text)]
    groupers = [sign for sign, pattern in GROUPERS.items() if re.search(f"{pattern}[0-9]{{3}}(?![0-9])", text)]
    decimals = stated.decimal or (".," if "," in text or "." in (*groupers, stated.thousands) else ".")
    for separator, decimal, thousands in product(
        [stated.separator] if stated.separator else [*found, ONE_COLUMN],
        decimals,
        [stated.thousands] if stated.thousands else [None, *groupers],
    ):
        splits = separator in (decimal, thousands) and '"' not in text and separator not in stated.marks
        # A program that parts columns by commas or spaces does not put points between thousands.
        unlikely = thousands == "." != stated.thousands and separator in ", "
        if decimal != thousands and not splits and not unlikely:
            yield replace(stated, separator=separator, decimal=decimal, thousands=thousands)


def _only_reading(readings: list[Sheet], stated: Layout) -> Sheet:
    """`0,5` is one number or two. Two columns that each hold 0 and 1 are two, and shares under one name are one."""
    first, last = readings[0], readings[-1]
    if len(readings) == 2 and first.values.shape[1] == 2 * last.values.shape[1] == 2:
        if all(set(column) == {0, 1} for column in first.values.T):
            return first
        shares = ((last.values >= 0) & (last.values <= 1)).all() and first.values.max() > 1
        if shares and last.is_headed and not first.header:
            return last
    layouts = [sheet.layout for sheet in readings]
    if len(readings) == 1:
        marks = {*first.layout.marks} & {*", "} & {*"".join(row.cell(0) for row in first.sample)} - {*stated.marks}
        if first.layout.separator != ONE_COLUMN or first.header or not marks:
            return first
        layouts.append(
            replace(stated, separator="," if "," in marks else " ")
        )  # there may be columns, with a row cut short
    differing = (first.values != last.values).any(axis=1) if first.values.shape == last.values.shape else [True]
    hint = f"give {' or '.join(dict.fromkeys(_option(layout, layouts, stated) for layout in layouts))}"
    raise first.fault(first.row(int(np.argmax(differing))), None, "{} has more than one reading", hint)


def _option(own: Layout, layouts: list[Layout], stated: Layout) -> str:
    """What to type for one reading rather than the others."""
    if own.separator != ONE_COLUMN and any(other.separator != own.separator for other in layouts):
        return own.option("separator", own.separator)
    if own.thousands != stated.thousands:
        return own.option("thousands", own.thousands)
    return own.option("decimal", own.decimal)


def _check_first_row(sheet: Sheet, stated: Layout) -> None:
    """Refuse one like the names of columns: 0, 1, 2 …, or rising whole numbers above fractions."""
    first, *below = [list(map(row.cell, sorted(sheet.columns))) for row in sheet.sample]
    line = sheet.sample[0].line
    if stated.header is not None or sheet.is_headed or not below or not all(map(str.isdigit, first)):
        return
    values, fractions = sheet.values, not any(cell.lstrip("-").isdigit() for row in below for cell in row)
    if len(first) == 1:
        doubtful = values[0, 0] == 0 and (fractions or not np.isin(values[1:], (0, 1)).any())
    else:
        doubtful = _counts(values[0]) or (fractions and (np.diff(values[0]) > 0).all())
    if doubtful:
        skip = f" {stated.option('skip', line - 1)}" if sheet.titles or sheet.header else ""
        hint = f"give {stated.option('header', 'yes')}{skip} or {stated.option('header', 'no')}{skip}"
        raise sheet.fault(sheet.sample[0], None, "{} may be a header or a sample", hint)


def _check_title(sheet: Sheet, stated: Layout) -> None:
    """Refuse one that may be a header over all the columns but an index."""
    if sheet.header or not sheet.titles or not all(row.cell(0).isdigit() for row in sheet.sample):
        return
    if sheet.leaves_out_index(title := sheet.titles[-1], len(sheet.sample[0].cells)):
        skip = f" {stated.option('skip', title.line - 1)}" if sheet.titles[1:] else ""
        hint = f"give {stated.option('skip', title.line)} or {stated.option('header', 'yes')}{skip}"
        raise sheet.fault(title, None, "{} may be a title, or a header with no cell for an index", hint)


def _check_columns(sheet: Sheet, stated: Layout) -> None:
    """Refuse one that may number the rows, unless the user chose it."""
    for place, column in enumerate(sheet.columns) if not stated.columns and sheet.columns[1:] else ():
        values = sheet.values[:, place]
        counter = place == 0 and len(values) > 2 and _counts(values)
        if counter or (_INDEX.fullmatch(sheet.name_of(column)) and (values == np.floor(values)).all()):
            hint = f"keep it with {stated.choosing(sheet.columns)}{sheet.or_leave_out(column)}"
            raise sheet.fault(sheet.sample[0], column, "{} may be an index or a value", hint)


def _counts(numbers: Floats) -> bool:
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())
