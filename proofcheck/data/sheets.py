"""One reading of a text file, with a given separator and notation. The `csv` module splits the rows."""

from __future__ import annotations

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np

from proofcheck.data.layouts import Layout, LeftOut, Omission
from proofcheck.data.numerals import ROUNDED_FROM, Notation, label, shorten_singles
from proofcheck.data.tables import Array, integers
from proofcheck.decoding import legible, stray_byte
from proofcheck.errors import InputError, Place

ONE_COLUMN = "\0"  # a separator that no text holds
_SAMPLED = 200  # the rows that show the shape of a table; every other row is held to it
_COMMENT = re.compile(r"#(\s|$)")
_NAME = re.compile(r"[^\W\d_]|[\udcb5\udcc0-\udcff]|[\udc80-\udcff]{2}")  # a letter, also of an old code page
_NO_VALUE = re.compile(
    r"\W*(n\W?[ad]|k\W?a|nan|nat|inf(inity)?|null|nil|none|true|false|wahr|falsch|missing|unknown|tbd|skipped|fail|oom"
    r"|time\W?out|crash|(?-i:ERR(OR)?)|error:.*|not? .*|(.* )?(failed|crashed|diverged|timed out|aborted|killed)\b.*)"
    r"\W*|#\S+|[-+]?\d*[.,]\d.*",
    re.IGNORECASE,
)
_REMARK = re.compile(r"\w+ [0-9]+\.[0-9]+")  # such as `about 0.1`
_TOTAL = re.compile(r"((grand |sub)?totals?|sum(me)?|gesamt|all|overall|mean|average|avg|median|std)\W*", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, up to the last that is not empty

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet:
    """`read` finds the `values`, and the `lines` and `columns` that they stand in. `progress` says how far it came."""

    def __init__(self, texts: Sequence[str], name: str, layout: Layout) -> None:
        self._texts, self._name, self.layout = texts, name, layout
        self._notation = Notation(layout.decimal or ".", layout.thousands)
        self._dropped: dict[int, str] = {}  # why a line is no row of the table
        self._indices: set[tuple[int, str]] = set()
        self.header: Row | None = None
        self.titles: list[Row] = []
        self.columns: list[int] = []
        self.lines, self._numbers_seen, self._widest, self._above = array("q"), 0, 0, 0

    @staticmethod
    def named_separator(text: str) -> str | None:
        named = re.match(r'"?sep=([^\w"\r\n])"?[,; ]*(\r|\n|$)', text, re.IGNORECASE)
        return named[1] if named else None

    @property
    def progress(self) -> tuple[int, int]:
        return self._numbers_seen, len(self.lines)

    def read(self) -> None:
        self._find_heading()
        flat, width, self._widest = array("d"), self._width, 0
        others = sorted({*range(width)} - {*self.columns})
        for row in self._body():
            if (numbers := self._notation.floats(list(map(row.cell, self.columns)) if others else row.cells)) is None:
                raise self._not_a_number(row)
            if others or len(row.cells) != width:
                self._check_others(row, others)
            flat.extend(numbers)
            self.lines.append(row.line)
        shorten_singles(np.frombuffer(flat))
        self.values = np.frombuffer(flat).reshape(len(self.lines), -1)

    def _body(self) -> Iterator[Row]:
        return dropwhile(lambda row: row.line <= self._above, self._rows())

    def _rows(self) -> Iterator[Row]:
        """Those that are not empty. A lone `""` is how a single column saves a missing value."""
        layout, dropped = self.layout, self._dropped

        def kept() -> Iterator[str]:
            for line, text in enumerate(self._texts, 1):
                if line == 1 and self.named_separator(text):
                    dropped[line] = "separator"
                elif line <= layout.skip or _COMMENT.match(text):
                    dropped[line] = "skipped" if line <= layout.skip else "comment"
                yield "" if dropped.get(line, "empty") != "empty" else text.strip() if layout.separator == " " else text

        reader = csv.reader(kept(), delimiter=layout.separator or ",", skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                row = Row(line, list(map(str.strip, cells)))
                while row.cells and not row.cells[-1]:
                    row.cells.pop()
                if row.cells or (self.columns == [0] and self._texts[line - 1].strip() == '""'):
                    self._widest = max(self._widest, len(cells) if line > self._above else 0)
                    yield row
                else:
                    dropped.setdefault(line, "empty")
                line = 1 + reader.line_num
        except csv.Error as error:
            hint = f"mend the quotes, or leave out a title with {layout.option('skip', line)}"
            raise InputError(f"this is not CSV: {error}", Place(self._name, line), hint) from None

    def _find_heading(self) -> None:
        """The header is the row just above the numbers, if it reaches their last column. The rest above are titles."""
        layout, is_number = self.layout, self._notation.spelling
        filled = (line for line in range(len(self._texts), 0, -1) if self._texts[line - 1].strip(",;| \t\r\n"))
        self._dropped |= dict.fromkeys(islice(filled, min(layout.footer or 0, len(self._texts))), "footer")
        rows = list(islice(self._rows(), _SAMPLED))
        self._numbers_seen = sum(bool(is_number(cell)) for row in rows for cell in row.cells[:50])
        if not (numeric := [row for row in rows[bool(layout.header) :] if any(map(is_number, row.cells))]):
            raise InputError("there are no rows of numbers", Place(self._name))
        width = Counter(len(row.cells) for row in numeric).most_common(1)[0][0]
        top = rows.index(next(row for row in numeric if len(row.cells) >= width or is_number(row.filled[0])))
        of_pandas = rows[top].cells == ["", *map(str, range(width - 1))] and rows[top + 1 :] and rows[top + 1].cell(0)
        top = int(layout.header) if layout.header is not None else top + bool(of_pandas)
        self.sample, self.titles, self._above = rows[top:], rows[:top], rows[top - 1].line if top else 0
        if self.titles and (layout.header or len(self.titles[-1].cells) >= width):
            self.header = self.titles.pop()
            if self.leaves_out_index(self.header, width):
                self._name_index(self.header)
        if (
            self.header
            and layout.separator == ONE_COLUMN
            and re.search(r",(?! |[^(]*\))", self._shown(self.header, None))
        ):
            raise self.fault(self.header, None, "{} names several columns", f"give {layout.option('separator', ';')}")
        if layout.header is None:
            self._check_words([*self.titles, *([self.header] if self.header and not of_pandas else [])])
        self._width = width if not self.header or layout.header else len(self.header.cells)
        used = [k for k in range(self._width) if self.name_of(k) or any(row.cell(k) for row in rows[top:])]
        named = next((k for k in used if self.name_of(k)), used[0])
        self.columns = layout.chosen(list(map(self.name_of, range(self._width)))) or list(range(named, self._width))
        self._used = {*used}

    def _check_words(self, rows: list[Row]) -> None:
        """Refuse unless the rows above the numbers cannot be samples that failed."""
        option, below = self.layout.option, self.header or self.sample[0]
        for row in rows:
            names = [cell for cell in row.filled if _NAME.search(cell) and not _NO_VALUE.fullmatch(cell[:100])]
            if row is self.header:
                remark = len(row.filled) == 1 and _REMARK.fullmatch(row.filled[0])
                repeated = len(row.filled) > len(set(row.filled)) == 1
                fits = 2 * len(names) > len(row.filled) and not remark and not repeated
            else:
                fits = bool(names) and (self._is_set_off(row, below) or len(row.cells) < len(below.cells))
            if not fits:
                last, skip = rows[-1], f" {option('skip', rows[-1].line - 1)}" if rows[1:] else ""
                hint = f"fill in the row; or give {option('skip', last.line)}, or {option('header', 'yes')}{skip}"
                raise self.fault(last, last.cells.index(last.filled[0]), "{} is not a number", hint)

    def _check_others(self, row: Row, others: list[int]) -> None:
        if not set(self.columns) <= set(range(len(row.cells))):
            raise self._not_a_number(row)
        if row.cell(0).startswith("#") and not all(other.cell(0).startswith("#") for other in self.sample):
            raise self.fault(row, 0, "{} may begin a comment or a sample", "write a comment with a space after `#`")
        for k in (*others, *range(self._width, len(row.cells))):
            if row.cell(k) and k not in self._used:
                raise self.fault(row, k, "{} is outside the columns of the other rows")
            if _TOTAL.fullmatch(row.cell(k)) and self.layout.footer != 0:
                hint = f"leave out a last row with {self.layout.option('footer', 1)}; 0 keeps every row"
                raise self.fault(row, k, "{} may head a row of totals", hint)
            if k in self._used and not self.layout.columns:
                cell, fraction = row.cell(k), not row.cell(k).isdigit() and self._notation.spelling(row.cell(k))
                if not cell or fraction or (k, cell) in self._indices:
                    hint = f"leave it out with {self.layout.choosing(self.columns)}"
                    hint += f", or keep it with {self.layout.choosing([k, *self.columns])}"
                    raise self.fault(row, k, "the column has no name, and {} is not what an index would hold", hint)
                self._indices.add((k, cell))

    def _not_a_number(self, row: Row) -> InputError:
        columns = (*self.columns, *range(self._width, len(row.cells)))
        k = next(k for k in columns if not self._notation.spelling(row.cell(k)))
        hint = f"correct it{self.or_leave_out(k)}; {self.layout.option('footer', 'N')} leaves out the last N rows"
        spaced_names = self.layout.separator == " " and self.layout.header is None
        if row.line == self.sample[0].line and (spaced_names or not self.header):
            header, skip = self.layout.option("header", "yes"), self.layout.option("skip", "N")
            hint = f"give {header} for a header, or {skip} for titles; or else {hint}"
        return self.fault(row, k, "{} is not a number" if row.cell(k) else "the value is missing", hint)

    def name_of(self, column: int) -> str:
        return re.sub(r"^Unnamed: \d+(\.\d+)?$", "", self.header.cell(column)) if self.header else ""

    def or_leave_out(self, column: int) -> str:
        rest = [k for k in self.columns if k != column]
        return f", or leave the column out with {self.layout.choosing(rest)}" if rest else ""

    def row(self, place: int) -> Row:
        return next(islice(self._body(), place, None))

    def _name_index(self, header: Row) -> None:
        """Put the names of a header that is one cell short over their columns, if the first is an index."""
        firsts = [row.cell(0) for row in self.sample]
        fractional = any(self._notation.spelling(cell) and not cell.isdigit() for cell in firsts)
        if fractional or len(set(firsts)) < len(firsts):
            hint = f"name every column, or give {self.layout.option('skip', header.line)} and number the columns"
            raise self.fault(header, None, "{} has a name too few", hint)
        header.cells.insert(0, "")

    def leaves_out_index(self, row: Row, width: int) -> bool:
        """Whether the row may be a header as R writes one, with no cell above the names of the rows."""
        padded = self._texts[row.line - 1].rstrip("\r\n ").endswith(self.layout.separator or ",")
        adjacent = bool(self.layout.header) or not self._is_set_off(row, self.sample[0])
        return len(row.cells) == width - 1 and not padded and adjacent

    @property
    def is_headed(self) -> bool:
        """Whether it has a header that could not as well be a title."""
        return self.header is not None and not self._is_set_off(self.header, self.sample[0])

    def _is_set_off(self, upper: Row, lower: Row) -> bool:
        return any(self._dropped.get(line) == "empty" for line in range(upper.line, lower.line))

    def labels(self) -> Array:
        """Long whole numbers are read exactly, since two that floats round alike would name one cell."""
        if abs(self.values).max() < ROUNDED_FROM:
            return self.values
        found = []
        for row in self._body():
            for k in self.columns:
                if (number := label(self._notation.spelling(row.cell(k)) or "")) is None:
                    raise self.fault(row, k, "{} may have been rounded", "write long labels as plain digits")
                found.append(number)
        return integers(found).reshape(self.values.shape)

    def left_out(self) -> LeftOut:
        worded = [*((row, "title") for row in self.titles), *([(self.header, "header")] if self.header else [])]
        omissions = [Omission("row", (row.line,), reason, self._shown(row, None)) for row, reason in worded]
        unread = "not chosen" if self.layout.columns else "index"
        columns = {k + 1: unread if k in self._used else "empty" for k in {*range(self._widest)} - {*self.columns}}
        omissions = sorted([*omissions, *Omission.grouped("row", self._dropped)], key=lambda part: part.numbers)
        return LeftOut(self._name, (*omissions, *Omission.grouped("column", columns)))

    def fault(self, row: Row, column: int | None, complaint: str, hint: str | None = None) -> InputError:
        """An error about a cell or a whole row, whose text takes the place of `{}` in the complaint."""
        place = Place(self._name, row.line)
        error = stray_byte(row.cell(column or 0), place) or InputError(
            complaint.replace("{}", f"`{self._shown(row, column)}`"), place, hint
        )
        where = f"row {row.line}" if column is None else f"row {row.line}, column {column + 1}"
        return InputError(f"{where}: {error.message}", place, error.hint)

    def _shown(self, row: Row, column: int | None) -> str:
        text = self._texts[row.line - 1].strip() if column is None else row.cell(column)
        return legible(text[:40]) + "…" * (len(text) > 40)
