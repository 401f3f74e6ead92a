"""Tables from text, as spreadsheets save it. Where a file has two readings, the user is asked and none is guessed."""

from __future__ import annotations

import codecs
import csv
import io
import itertools
import math
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from proofcheck.data.tables import Span, Table
from proofcheck.errors import InputError, Place

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,4})?", re.ASCII)
_PLAIN = re.compile(r"[\d. +-]*", re.ASCII)
_PAIR = re.compile(r"[-+]?\d+(,\d+([eE][-+]?\d+)?)?", re.ASCII)
_DECIMAL = re.compile(r"(?<![\w.])\d+[.,]\d+(?![\w.])")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}", re.ASCII)
_WORD = re.compile(r"[^\W\d_]{2}|^\W*[^\W\d_]")
_MISSING = re.compile(r"#?n/?a|[-+]?(nan|inf|infinity)|null|none|missing|#[a-z/0]+[!?]|true|false", re.IGNORECASE)
_SEPARATORS = {"\t": "\t", ";": ";", "|": r"\|", " ": r"\d +[-+]?\.?\d", ",": ","}
_SNIFFED = 200
_SHORT = 16  # a decimal of up to 15 digits and a point is the shortest one for its float


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_spreadsheet(content: bytes, name: str, span: Span | None) -> Table:
    encoding = _encoding(content, name)

    def lines() -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace", newline="")

    def read(separator: str) -> Table:
        return _Sheet(name, separator).table(lines())

    if stated := re.fullmatch(r'"?sep=(.)"?[,;\r\n]*', next(lines(), ""), re.IGNORECASE):
        return read(stated[1])
    sample = list(itertools.islice(filter(None, map(str.strip, lines())), _SNIFFED))
    numeric = [line for line in sample if not _WORD.search(line) and re.search(r"\d", line)] or sample
    separator = next((s for s, sign in _SEPARATORS.items() if _in_half(sign, numeric)), ",")
    titles = [line for line in sample if line not in numeric]
    pairs = all(map(_PAIR.fullmatch, numeric)) and any("," in line for line in numeric)
    if not pairs or (titles and len(next(csv.reader(titles[-1:]))) == 2):
        return read(separator)

    # `0,5` is one number or two. The range usually tells, and zeros and ones with no header are two columns.
    if not titles and all(re.fullmatch("[01],[01]", line) for line in numeric):
        return read(",")
    readings = []
    for separator in ",;":
        with suppress(InputError):
            table = read(separator)
            if span:
                span.check(table, "")
            readings.append(table)
    if len(readings) == 2:
        example = next(line for line in numeric if "," in line)
        hint = "add a first line `sep=,` for two columns, or `sep=;` for one"
        raise InputError(f"`{example}` may be two numbers, or one with a decimal comma", Place(name), hint)
    return readings[0] if readings else read("," if all("," in line for line in numeric) else ";")


def _encoding(content: bytes, name: str) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in content:
        raise InputError("this is not text, nor an .npy, .npz or IDX file", Place(name), "save the table as CSV")
    try:
        codecs.getincrementaldecoder("utf-8")().decode(content[: 1 << 16])
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


def _in_half(pattern: str, lines: list[str]) -> bool:
    return 2 * sum(bool(re.search(pattern, line)) for line in lines) >= len(lines)


def _spelling(cell: str) -> str | None:
    """The cell as a decimal, with its point or comma, if it is a number."""
    text = cell.strip().replace("−", "-")
    if text.endswith("%") and _NUMBER.fullmatch(figures := text[:-1].strip()) and "e" not in figures.lower():
        return figures + "e-2"
    return text if _NUMBER.fullmatch(text) else None


def _is_words(cell: str) -> bool:
    """Whether a cell is a name. A marker for a missing value is not, and nor is a mistyped number."""
    text = cell.strip()
    return bool(_WORD.search(text)) and not _spelling(text) and not _MISSING.fullmatch(text)


def _to_float(text: str) -> float:
    """The nearest float, unless that would stand for a short decimal that the text is not.

    0.29999999999999999999 must stay below the cell edge at 0.3, so it takes the float next to that one.
    """
    number = float(text)
    if (len(text) > _SHORT or number == 0) and len(short := repr(number)) <= _SHORT and math.isfinite(number):
        side = Decimal(text).compare(Decimal(short))
        return math.nextafter(number, math.copysign(math.inf, side)) if side else number
    return number


class _Sheet:
    """One reading of a file: any titles, a header or none, and then nothing but numbers."""

    def __init__(self, name: str, separator: str) -> None:
        self.name, self.separator = name, separator
        self.marks: dict[str, int] = {}  # the first line with a decimal point, and with a decimal comma
        self.grouped: tuple[_Row, int] | None = None  # a cell like 1,234, while every comma may separate thousands
        self.blanks: list[_Row] = []  # the rows that are a lone "", as a single column saves a missing value

    def table(self, text: Iterator[str]) -> Table:
        rows = self._rows(text)
        first = list(itertools.islice(rows, _SNIFFED))
        start = self._start(first)
        if 2 <= start < len(first) and len(first[start].cells) == 1 and _DECIMAL.search(first[start - 1].cells[0]):
            start -= 1  # under the heading of a single column, `about 0.1` is a faulty value and not a second heading
        body = first[start:]
        if not body:
            raise InputError("there are no rows of numbers", Place(self.name))
        left, margin, right = self._columns(first[start - 1].cells if start else [], body)
        values, lines = array("d"), array("q")
        for row in itertools.chain(body, rows):
            for k in itertools.chain(range(left), range(right, len(row.cells))):
                if k < len(row.cells) and row.cells[k].strip():
                    raise self._fault(row, k, f"`{row.cells[k].strip()}` is outside the columns of the other rows")
            values.extend(self._numbers(row, margin, right))
            lines.append(row.line)
        for row in self.blanks:
            if right == 1 and row.line > (first[start - 1].line if start else 0):
                self._number(row, 0)
        if self.grouped:
            row, k = self.grouped
            hint = "save the file with no thousands separators, or with semicolons between the cells"
            raise self._fault(row, k, f"the comma in `{row.cells[k]}` may mark decimals or thousands", hint)
        return Table(np.frombuffer(values).reshape(len(lines), -1), self.name, lines, margin)

    def _rows(self, text: Iterator[str]) -> Iterator[_Row]:
        """The rows that are not empty."""
        spaced = self.separator == " "
        reader = csv.reader(map(str.strip, text) if spaced else text, delimiter=self.separator, skipinitialspace=spaced)
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield _Row(reader.line_num, cells)
                elif cells == [""]:
                    self.blanks.append(_Row(reader.line_num, cells))
        except csv.Error as error:
            raise InputError(f"this is not CSV: {error}", Place(self.name, reader.line_num)) from None

    @staticmethod
    def _columns(header: list[str], body: list[_Row]) -> tuple[int, int, int]:
        """Where the table starts, where its numbers start, and where it ends. Empty columns around it are left out."""
        width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
        filled = [k for row in body if len(row.cells) == width for k, cell in enumerate(row.cells) if cell.strip()]
        left, right = min(filled), max(filled) + 1
        named = [k for k, cell in enumerate(header) if cell.strip()]
        if len(header) != width:
            return left, left, right
        if named[0] == left + 1 < right and _Sheet._counts_rows(body, left):
            return left, left + 1, max(right, named[-1] + 1)
        if len(named) > 1:
            left, right = min(left, named[0]), max(right, named[-1] + 1)
        return left, left, right

    @staticmethod
    def _start(rows: list[_Row]) -> int:
        """The numbers start after the last row of words alone that comes before any row that opens with a number."""
        start = 0
        for k, row in enumerate(rows):
            cells = [cell for cell in row.cells if cell.strip()]
            if _spelling(cells[0]):
                index = not row.cells[0].strip() and cells == list(map(str, range(len(cells))))
                return k + 1 if index and k == start and _Sheet._counts_rows(rows[k + 1 :], 0) else start
            if any(map(_is_words, cells)) and not any(map(_spelling, cells)):
                start = k + 1
        return start

    @staticmethod
    def _counts_rows(rows: list[_Row], column: int) -> bool:
        """Whether a column numbers the rows, as pandas and R write one under an empty heading."""
        cells = [row.cells[column].strip() for row in rows if column < len(row.cells)]
        return len(cells) > 1 and any(cells == [str(k + base) for k in range(len(rows))] for base in (0, 1))

    def _numbers(self, row: _Row, left: int, right: int) -> list[float]:
        cells = row.cells[left:right]
        joined = "".join(cells)
        if len(cells) == right - left and "," not in self.marks and _PLAIN.fullmatch(joined):
            with suppress(ValueError):
                numbers = list(map(float if max(map(len, cells)) <= _SHORT else _to_float, cells))
                if "." in joined:
                    self.marks.setdefault(".", row.line)
                return numbers
        return [self._number(row, k) for k in range(left, right)]

    def _number(self, row: _Row, column: int) -> float:
        cell = row.cells[column].strip() if column < len(row.cells) else ""
        if not cell:
            raise self._fault(row, column, "the value is missing", "fill it in, or drop the row")
        if (text := _spelling(cell)) is None:
            hint = "below the header every cell must be a plain number, so remove any column of text"
            raise self._fault(row, column, f"`{cell[:40]}` is not a number", hint)
        if "," in text and not _THOUSANDS.fullmatch(text):
            self.grouped = None
        elif "," in text and "," not in self.marks and self.separator in ",\t":
            self.grouped = row, column
        for mark, other in (".,", ",."):
            if mark in text:
                self.marks.setdefault(mark, row.line)
                if other in self.marks:
                    complaint = f"`{cell}` has `{mark}` where row {self.marks[other]} has `{other}`"
                    raise self._fault(row, column, complaint, "use one decimal mark, and no thousands separators")
        return _to_float(text.replace(",", "."))

    def _fault(self, row: _Row, column: int, complaint: str, hint: str | None = None) -> InputError:
        return InputError(f"row {row.line}, column {column + 1}: {complaint}", Place(self.name, row.line), hint)
