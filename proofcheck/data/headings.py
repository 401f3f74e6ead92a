"""Where the numbers of a sheet begin, and which columns hold them. What could as well be a sample is never dropped."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from dataclasses import dataclass

from proofcheck.data.numerals import is_number
from proofcheck.data.sheets import SAMPLED, WORD, Row, Sheet, shown
from proofcheck.errors import InputError, Place, nearest

WHOLE = re.compile("-?[0-9]+")
_NO_VALUE = re.compile(
    r"\W*(n\W?[ad]|k\W?a|nan(\(.*)?|nat|inf(inity)?|nil|null|none|true|false|missing|unknown|undefined|invalid|empty"
    r"|blank|tbd|todo|pending|skip(ped)?|fail|oom|time\W?out|crash|(?-i:ERR(OR)?)|err(or)?:.*|not? .*|out of .*"
    r"|(.* )?(failed|crashed|diverged|timed out|aborted|killed|cancell?ed)\b.*)\W*|#\S+[!?]|#[a-z]+/?[a-z]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Heading:
    """The rows of numbers are those below the line `last`, and `sample` holds the first of them."""

    last: int
    names: list[str]
    sample: list[Row]
    width: int
    header: Row | None = None
    titles: tuple[Row, ...] = ()


def heading(sheet: Sheet) -> Heading:
    rows = list(itertools.islice((row for row in sheet.rows() if row.end), SAMPLED))
    if not (numeric := [row for row in rows[bool(sheet.layout.header) :] if any(map(is_number, row.filled))]):
        raise _no_numbers(sheet, rows)
    width = Counter(row.end for row in numeric).most_common(1)[0][0]
    first = next(row for row in numeric if row.end >= width or is_number(row.filled[0]))
    commented = [name.strip() for name in sheet.comment(first.line - 1).split(sheet.separator.strip(" ") or None)]
    commented = commented if len(commented) == width and all(commented) else []
    if sheet.layout.header is None:
        above = rows[: rows.index(first)]
        if not above and _is_pandas_header(first, numeric[1:]):
            above = [first]
        header = above[-1] if above and above[-1].end >= width else None
        _check_above(sheet, above, header, width)
    else:
        in_comment = sheet.comment(rows[0].line - 1) and all(map(is_number, rows[0].filled))
        if sheet.layout.header and in_comment and not may_be_header(rows[0].filled, [r.filled for r in rows[1:]]):
            hint = f"if it is the comment, drop --header; if not, add {sheet.layout.option('skip', rows[0].line - 1)}"
            raise sheet.fault(rows[0], 0, "the header may be this row, or the comment above it", hint)
        header = rows[0] if sheet.layout.header else None
        above = [header] if header else []
    names = [re.sub(r"^Unnamed: \d+(\.\d+)?$", "", cell.strip()) for cell in header.cells] if header else commented
    if sheet.layout.header and sheet.separator == " " and len(names) > width:
        names = []  # the names hold spaces
    width = max(width, Row(0, names).end)
    titles = tuple(row for row in above if row is not header)
    return Heading(above[-1].line if above else 0, names, rows[len(above) :], width, header, titles)


def _no_numbers(sheet: Sheet, rows: list[Row]) -> InputError:
    if len(rows) < 2:
        return InputError("there are no rows of numbers", Place(sheet.name))
    hint = f"give {sheet.layout.option('separator', 'SIGN')} or {sheet.layout.option('skip', 'N')} if one is needed"
    return sheet.fault(rows[1], 0, "{} is not a number, and no rows of numbers were found", hint)


def _is_name(cell: str) -> bool:
    return bool(WORD.search(cell)) and not _NO_VALUE.fullmatch(cell[:100])


def _is_pandas_header(row: Row, below: list[Row]) -> bool:
    """`,0,1,2`: the index has no name, and the columns have the names that pandas gives them."""
    counts = [row.cell(k) for k in range(row.end)] == ["", *map(str, range(row.end - 1))]
    return counts and bool(below and below[0].cell(0))


def _check_above(sheet: Sheet, above: list[Row], header: Row | None, width: int) -> None:
    """Refuse unless the rows above the numbers are titles and a header, and cannot be samples that failed."""
    option = sheet.layout.option
    gaps = [row.line for row in itertools.islice(sheet.rows(), 2 * SAMPLED) if not row.end]
    top = max((line for line in gaps if not header or line < header.line), default=0)
    for row in above[:-1] if header else above:
        set_off = row.line < top and (header or row.line + 1 in gaps or row is not above[-1])
        if not any(map(_is_name, row.filled)) or not (set_off or (header and row.end < width)):
            last = above[-1]
            hint = f"fill in the row; or if no sample stands here or above, give {option('skip', last.line)}"
            if header:
                hint += f"; or if this is the header, {option('skip', last.line - 1)}"
            raise sheet.fault(last, last.cells.index(next(filter(str.strip, last.cells))), "{} is not a number", hint)
    if header and not _is_pandas_header(header, [Row(0, ["0"])]):
        names = header.filled
        doubtful = [name for name in names if not _is_name(name) or names.count(name) > 1]
        if 2 * len(doubtful) >= len(names) or (len(names) == 1 and re.search("[0-9][.,][0-9]", names[0])):
            skip = f" {option('skip', header.line - 1)}" if len(above) > 1 else ""
            hint = f"if this row is the header, give {option('header', 'yes')}{skip}; or else fill it in"
            column = [cell.strip() for cell in header.cells].index((doubtful or names)[0])
            raise sheet.fault(header, column, "{} is not a number", hint)


def may_be_header(first: list[str], below: list[list[str]]) -> bool:
    """Whether a row of numbers is like the names of columns: 0, 1, 2 …, or rising whole numbers above fractions."""
    if not below or not all(WHOLE.fullmatch(cell) and len(cell) < 10 for cell in first):
        return False
    numbers = list(map(int, first))
    fractions = not any(all(WHOLE.fullmatch(cell) for cell in row) for row in below)
    if len(numbers) == 1:
        return numbers == [0] and (fractions or (["0"] not in below and ["1"] not in below))
    counts = numbers[0] in (0, 1) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    fractions = fractions and not any(WHOLE.fullmatch(cell) for row in below for cell in row)
    return counts or (fractions and numbers == sorted(set(numbers)))


def chosen_columns(sheet: Sheet, found: Heading, wanted: tuple[str, ...]) -> list[int]:
    """The columns that names, numbers and ranges stand for, counted from 0."""
    columns: list[int] = []
    for item in wanted:
        named = [k for k, name in enumerate(found.names) if name == item]
        span = re.fullmatch("([0-9]{1,9})(-([0-9]{0,9}))?", item)
        if len(named) > 1 or (span and named and named != [int(span[1]) - 1]):
            by_place = sheet.layout.option("columns", f"{named[0] + 1}-{named[0] + 1}")
            hint = f"a range always counts from the left, as in {by_place}"
            raise InputError(f"`{shown(item)}` may mean more than one column", Place(sheet.name), hint)
        first, last = (int(span[1]), int(span[3] or found.width if span[2] else span[1])) if span else (0, 0)
        if not named and not 1 <= first <= last <= found.width:
            hint = nearest(item, map(shown, found.names)) or f"the columns count from 1 to {found.width}"
            raise InputError(f"there is no column `{shown(item)}`", Place(sheet.name), hint)
        columns += named or range(first - 1, last)
    if len(set(columns)) < len(columns):
        raise InputError("a column is chosen twice", Place(sheet.name))
    return columns
