"""Tables from text. Where a file has two readings, the error names the option that settles it, and none is guessed."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from proofcheck.data.headings import WHOLE, chosen_columns, heading, may_be_header
from proofcheck.data.layouts import Layout, LeftOut, Omission, runs
from proofcheck.data.numerals import NOTATIONS, Notation, is_number, shorten_singles
from proofcheck.data.sheets import Row, Sheet, shown
from proofcheck.data.tables import Array, Floats, Table, integers

_MAY_GROUP = re.compile(r"\s*[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}[\s%]*")
_INDEX = re.compile(r"(.*[ _.])?(id|idx|index)|row|no\.?|nr\.?|#|level_\d+", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |sub)?totals?|sum|all|overall|mean|average|avg|median|std", re.IGNORECASE)
_SHORTENED = 10**11  # from here on, spreadsheets save whole numbers like 1.23457E+11


def read_spreadsheet(content: bytes, name: str, layout: Layout, *, labels: bool = False) -> Table:
    return _Reader(Sheet(content, name, layout)).table(labels)


class _Reader:
    """`columns` hold the numbers, and `others` says of each other column why it does not."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.layout, self.option = sheet, sheet.layout, sheet.layout.option
        self.heading = found = heading(sheet)
        self.names = Row(0, found.names)
        used = [k for k in range(found.width) if self.names.cell(k) or any(row.cell(k) for row in found.sample)]
        named = next((k for k in used if self.names.cell(k)), used[0])
        if self.layout.columns:
            self.columns = chosen_columns(sheet, found, self.layout.columns)
            self.others = dict.fromkeys(sorted({*range(found.width)} - {*self.columns}), "not chosen")
        else:
            self.columns = list(range(named, found.width))
            self.others = {k: "index" if k in used else "empty" for k in range(named)}

    def table(self, labels: bool) -> Table:
        self._check_first_row()
        notation = self._notation()
        flat, lines, widest = array("d"), array("q"), self.heading.width
        indices: dict[int, set[str]] = {k: set() for k, reason in self.others.items() if reason == "index"}
        for row in self._body():
            if self.others or len(row.cells) != self.heading.width:
                self._check_others(row, indices)
                widest = max(widest, len(row.cells))
            if (numbers := notation.floats([row.cells[k] for k in self.columns])) is None:
                raise self._not_a_number(row, notation)
            flat.extend(numbers)
            lines.append(row.line)
        shorten_singles(np.frombuffer(flat))
        values = np.frombuffer(flat).reshape(len(lines), -1)
        self._check_counters(values)
        self._check_last_row(values, lines[-1])
        self.others |= dict.fromkeys(range(self.heading.width, widest), "empty")
        exact = self._labels(notation) if labels and abs(values).max() >= _SHORTENED else values
        return Table(exact, self.sheet.name, lines, self.columns, self._left_out())

    def _body(self) -> Iterator[Row]:
        """The rows of numbers. A lone `""` is one, since that is how a single column saves a missing value."""
        for row in self.sheet.rows(self.heading.last):
            if "".join(row.cells).strip() or (self.heading.width == 1 and self.sheet.text(row.line) == '""'):
                yield row
            else:
                self.sheet.dropped[row.line] = "empty"

    def _notation(self) -> Notation:
        """The decimal mark is the first that cannot separate thousands. Those are read only if they are stated."""
        thousands = self.layout.thousands
        if decimal := self.layout.decimal or {",": ".", ".": ","}.get(thousands or ""):
            return Notation(decimal, thousands)
        point, comma = Notation(".", thousands), Notation(",", thousands)
        marks = re.compile('[."]' if self.sheet.separator == "," else "[.,]")  # a comma in a cell of CSV needs quotes
        if not any(map(marks.search, self.sheet.lines[self.heading.last :])):
            return point
        if self.sheet.separator in ", " and self.heading.width > 1:
            # A program wrote these. Only `950` above `1.234` would suggest that its points separate thousands.
            kinds = [{"." in row.cell(k) for row in self.heading.sample} for k in self.columns]
            if {True} in kinds and {True, False} not in kinds:
                return point
        doubtful = None
        for row in self._body():
            for k, cell in enumerate(row.cells):
                if ("." not in cell and "," not in cell) or k in self.others or k >= self.heading.width:
                    continue
                if not thousands and _MAY_GROUP.fullmatch(cell):
                    doubtful = doubtful or (row, k)
                elif readers := [n for n in (point, comma) if n.decimal in cell and n.spelling(cell)]:
                    return readers[0]
        if doubtful:
            row, k = doubtful
            mark = "," if "," in row.cell(k) else "."
            hint = f"give {self.option('decimal', mark)} or {self.option('thousands', mark)}"
            raise self.sheet.fault(row, k, f"the `{mark}` in {{}} may mark decimals or thousands", hint)
        return point

    def _not_a_number(self, row: Row, notation: Notation) -> Exception:
        column = next(k for k in self.columns if not notation.spelling(row.cell(k)))
        cell = row.cell(column)
        if not cell:
            return self.sheet.fault(row, column, "the value is missing", f"fill it in{self._or_leave_out(column)}")
        readers = sorted((n for n in NOTATIONS if n.spelling(cell)), key=lambda n: n.decimal != notation.decimal)
        if not readers:
            hint = f"correct it{self._or_leave_out(column)}; {self.option('footer', 'N')} leaves out the last N rows"
            return self.sheet.fault(row, column, "{} is not a number", hint)
        if thousands := readers[0].thousands:
            hint = f"if that separates thousands, give {self.option('thousands', thousands.strip() or 'space')}"
            return self.sheet.fault(row, column, f"{{}} has `{thousands}` among its digits", hint)
        hint = f"use one decimal mark throughout; {self.option('decimal', 'MARK')} states it"
        return self.sheet.fault(row, column, f"{{}} does not have the decimal mark `{notation.decimal}`", hint)

    def _or_leave_out(self, column: int) -> str:
        rest = [k for k in self.columns if k != column]
        return f", or leave the column out with {self._choosing(rest)}" if rest else ""

    def _choosing(self, columns: list[int]) -> str:
        return self.option("columns", ",".join(f"{run.start + 1}-{run.stop}" for run in runs(columns)))

    def _check_first_row(self) -> None:
        first, *below = self.heading.sample
        set_off = first.line > 1 and not self.sheet.text(first.line - 1)  # so what passed for a header may be a title
        if self.layout.header is not None or (self.heading.header and not set_off):
            return
        skip = f" {self.option('skip', first.line - 1)}" if self.heading.last else ""
        hint = f"if this row is the header, give {self.option('header', 'yes')}{skip}"
        for k in range(self.heading.width):
            if first.cell(k) and not is_number(first.cell(k)) and below and is_number(below[0].cell(k)):
                raise self.sheet.fault(first, k, "{} is not a number", f"{hint}; or else correct it")
        cells = [[row.cell(k) for k in sorted(self.columns)] for row in self.heading.sample]
        if (set_off or not self.heading.names) and may_be_header(cells[0], cells[1:]):
            whole = Row(first.line, [self.sheet.text(first.line)])
            hint += f"; if not, {self.option('header', 'no')}{skip}"
            raise self.sheet.fault(whole, 0, "{} may be a header or a sample", hint)

    def _check_others(self, row: Row, indices: dict[int, set[str]]) -> None:
        """Hold a row to the width of the table, and the cells that are left out to the reason for it."""
        width, fault = self.heading.width, self.sheet.fault
        if len(row.cells) < width:
            hint = f"fill it in; {self.option('footer', 'N')} leaves out the last N rows"
            raise fault(row, len(row.cells), "the value is missing", hint)
        for k in (*self.others, *range(width, len(row.cells))):
            cell = row.cells[k].strip()
            if cell and self.others.get(k, "empty") == "empty":
                raise fault(row, k, "{} is outside the columns of the other rows")
            if _TOTAL.fullmatch(cell) and self.layout.footer != 0:
                raise fault(row, k, "{} may head a row of totals", self._footer_hint())
            if (seen := indices.get(k)) is not None:
                counted = WHOLE.fullmatch(self.heading.sample[0].cell(k))
                if not cell or cell in seen or not (WHOLE.fullmatch(cell) if counted else not is_number(cell)):
                    keeping = self._choosing([k, *self.columns])
                    hint = f"leave it out with {self._choosing(self.columns)}, or keep it with {keeping}"
                    raise fault(row, k, "the column has no name, and {} is not what an index would hold", hint)
                seen.add(cell)

    def _check_counters(self, values: Floats) -> None:
        """Refuse a column that may number the rows, unless the user chose it."""
        if self.layout.columns or len(self.columns) == 1:
            return
        for place, k in enumerate(self.columns):
            named = _INDEX.fullmatch(self.names.cell(k))
            if (named or place == 0) and (values[:, place] == np.floor(column := values[:, place])).all():
                counts = len(column) > 2 and column[0] in (0, 1) and (column[1:] == column[:-1] + 1).all()
                if named or counts:
                    hint = f"keep it with {self._choosing(self.columns)}{self._or_leave_out(k)}"
                    raise self.sheet.fault(self.heading.sample[0], k, "{} may be an index or a value", hint)

    def _check_last_row(self, values: Floats, line: int) -> None:
        above, last = values[:-1], values[-1]
        if self.layout.footer == 0 or len(above) < 4 or not abs(values).max() < 1e100:
            return
        sums = above.sum(axis=0)
        is_sum = np.allclose(last, sums, rtol=1e-9, atol=0) and (last > above.max(axis=0)).any()
        is_mean = len(above) >= 10 and np.allclose(last, sums / len(above), rtol=1e-6, atol=0) and (last % 1).any()
        if is_sum or (is_mean and not np.isclose(above, last).all(axis=1).any()):
            complaint = f"{{}} may be a sample, or the {'sum' if is_sum else 'mean'} of the rows above"
            raise self.sheet.fault(Row(line, [self.sheet.text(line)]), 0, complaint, self._footer_hint())

    def _footer_hint(self) -> str:
        more = self.option("footer", (self.layout.footer or 0) + 1)
        return f"leave out a last row with {more}, or keep every row with {self.option('footer', 0)}"

    def _labels(self, notation: Notation) -> Array:
        """Long whole numbers, read exactly, since two that floats round alike would name one cell."""
        found = []
        for row in self._body():
            for k in self.columns:
                text = notation.spelling(row.cell(k)) or "NaN"
                number = Decimal(text)
                digits = len(number.as_tuple().digits)
                if number != number.to_integral_value():
                    raise self.sheet.fault(row, k, "{} is not a label", "labels are whole numbers")
                size = number.copy_abs()
                if not text.lstrip("+-").isdigit() and (size >= 2**53 or size >= max(_SHORTENED, 10**digits)):
                    raise self.sheet.fault(row, k, "{} may have been rounded", "write long labels as plain digits")
                found.append(int(number))
        return integers(found).reshape(-1, len(self.columns))

    def _left_out(self) -> LeftOut:
        sheet, found = self.sheet, self.heading
        worded = {row.line: "title" for row in found.titles} | ({found.header.line: "header"} if found.header else {})
        empty = {k: "empty" for k in range(1, found.last) if not sheet.text(k).strip(f'{sheet.separator}" \t')}
        omissions = [Omission("row", (k,), reason, shown(sheet.text(k))) for k, reason in worded.items()]
        rows, columns = empty | sheet.dropped, {k + 1: reason for k, reason in self.others.items()}
        for reason in dict.fromkeys(rows.values()):
            omissions.append(Omission("row", tuple(sorted(k for k in rows if rows[k] == reason)), reason))
        omissions.sort(key=lambda omission: omission.numbers[0])
        for reason in dict.fromkeys(columns.values()):
            omissions.append(Omission("column", tuple(k for k in columns if columns[k] == reason), reason))
        return LeftOut(sheet.name, tuple(omissions))
