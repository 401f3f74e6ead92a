"""A text file as rows of cells. The `csv` module splits them, once the separator is certain."""

from __future__ import annotations

import csv
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.data.layouts import Layout
from proofcheck.data.numerals import NOTATIONS, is_number
from proofcheck.decoding import decode, legible, stray_byte
from proofcheck.errors import InputError, Place

SAMPLED = 200  # the rows that show the shape of a table; every other row is held to it

_LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")
_COMMENT = re.compile(r"#(?:\s|$)")
_SEP_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\s]*', re.IGNORECASE)
_LETTER = r"(?:[^\W\d_]|[\udcb5\udcc0-\udcff])"  # the stray bytes that are letters in the old code pages
WORD = re.compile(rf"{_LETTER}{{2}}|^\W*{_LETTER}|[\udc80-\udcff]{{2}}")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def end(self) -> int:
        """The number of cells, up to the last that is not empty."""
        return max((k + 1 for k, cell in enumerate(self.cells) if cell.strip()), default=0)

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


class Sheet:
    """`dropped` holds, by line, why a line is no row of the table."""

    def __init__(self, content: bytes, name: str, layout: Layout) -> None:
        self.name, self.layout = name, layout
        self.lines: list[str] = _LINE.findall(decode(content, name))
        self.dropped = {k + 1: "comment" for k, line in enumerate(self.lines) if _COMMENT.match(line)}
        self.dropped |= dict.fromkeys(range(1, min(layout.skip, len(self.lines)) + 1), "skipped")
        if sep_line := _SEP_LINE.fullmatch(self.lines[0] if self.lines else ""):
            self.dropped[1] = "separator"
        upward = (k for k in range(len(self.lines), 0, -1) if k not in self.dropped and self.text(k).strip(",;| \t"))
        self.dropped |= dict.fromkeys(
            list(itertools.islice(upward, min(layout.footer or 0, len(self.lines)))), "footer"
        )
        self.separator = layout.separator or (sep_line[1] if sep_line else self._separator())

    def text(self, line: int) -> str:
        return self.lines[line - 1].strip()

    def comment(self, line: int) -> str:
        """What a comment says, if that line is one. numpy writes a header so."""
        return self.text(line)[1:].strip() if self.dropped.get(line) == "comment" else ""

    def rows(self, after: int = 0) -> Iterator[Row]:
        """The rows that start below a line, with the empty ones."""
        lines = ("" if k in self.dropped else line for k, line in enumerate(self.lines, 1))
        stripped = map(str.strip, lines) if self.separator == " " else lines
        reader = csv.reader(stripped, delimiter=self.separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                if line > after and line not in self.dropped:
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            hint = f"mend the quotes, or leave out a title with {self.layout.option('skip', line)}"
            raise InputError(f"this is not CSV: {error}", Place(self.name, line), hint) from None

    def fault(self, row: Row, column: int, complaint: str, hint: str | None = None) -> InputError:
        """An error about one cell, whose text takes the place of `{}` in the complaint."""
        place, cell = Place(self.name, row.line), row.cell(column)
        error = stray_byte(cell, place) or InputError(complaint.replace("{}", f"`{shown(cell)}`"), place, hint)
        return InputError(f"row {row.line}, column {column + 1}: {error.message}", place, error.hint)

    def _separator(self) -> str:
        """The first of tab, semicolon and bar that most rows of numbers hold; or else spaces or a comma."""
        kept = (k for k in range(1, len(self.lines) + 1) if k not in self.dropped and self.text(k))
        header = next(kept, None) if self.layout.header else None
        with_digits = [k for k in itertools.islice(kept, SAMPLED) if re.search("[0-9]", self.text(k))]
        sample = [k for k in with_digits if not WORD.search(self.text(k))] or with_digits
        texts = list(map(self.text, sample))

        def in_most(pattern: str) -> bool:
            return 2 * sum(bool(re.search(pattern, text)) for text in texts) >= max(len(texts), 1)

        for separator, pattern in (("\t", r"(?<![,;|])\t"), (";", ";"), ("|", r"\|")):
            if in_most(pattern):
                return separator
        spaced = self.layout.thousands != " " and in_most(r"[^\s,] +[^\s,%]")
        if texts and all(map(self._may_be_one_number, texts)):
            joined = [k for k in sample if re.search(",| [0-9]", self.text(k))]
            return self._one_or_several(joined[0], texts, header or sample[0] - 1) if joined else ","
        if not spaced or not in_most(","):
            return " " if spaced else ","
        by_spaces, by_commas = (all(all(map(is_number, text.split(at))) for text in texts) for at in (None, ","))
        if by_spaces and by_commas:
            hint = f"give {self.layout.option('separator', 'space')} or {self.layout.option('separator', ',')}"
            raise self.fault(Row(sample[0], texts), 0, "{} may be split at its spaces or at its commas", hint)
        return " " if by_spaces else ","

    def _may_be_one_number(self, text: str) -> bool:
        stated = self.layout
        possible = (n for n in NOTATIONS if stated.decimal in (None, n.decimal))
        pandas_header = text == ",0"
        return not pandas_header and any(n.spelling(text) for n in possible if stated.thousands in (None, n.thousands))

    def _one_or_several(self, line: int, texts: list[str], above: int) -> str:
        """The separator where each row, like `0,5` or `1 234`, may be one number. A semicolon leaves them whole."""
        layout, text = self.layout, self.text(line)
        spaced = any(re.search(" [0-9]", text) for text in texts)
        if layout.thousands == " " if spaced else "," in (layout.decimal, layout.thousands):
            return ";"
        heading = self.text(above) if above and above not in self.dropped else self.comment(above)
        names = next(csv.reader([heading[:1000]]), [])
        widths = {text.count(",") + 1 for text in texts}
        bits = all(re.fullmatch("[01](,[01])?", text) for text in texts)
        # A lone name may also be a title above pairs, so the rows must bear it out.
        unlike_pairs = len(widths) > 1 or all(re.fullmatch("-?0,.*|1,0+", text) for text in texts)
        one_name = len(names) == 1 and (layout.header or (unlike_pairs and not bits))
        one = bool(one_name) or any(re.match(r"-?0,0[0-9]", text) for text in texts)
        several = len(names) == max(widths) and ", " not in heading
        several |= (
            bits and not heading and widths == {2} and all({text[k] for text in texts} == {*"01"} for k in (0, 2))
        )
        if one != several and not spaced:
            return ";" if one else ","
        split = layout.option("separator", "space" if spaced else ",")
        whole = layout.option("thousands", "space") if spaced else layout.option("decimal", ",")
        if not spaced and all(re.fullmatch(r"[^,]*|[-+−]?[1-9][0-9]*(,[0-9]+)*,[0-9]{3}(\..*)?", t) for t in texts):
            whole = f"{layout.option('thousands', ',')} or {whole}"
        hint = f"for a single column give {whole}; for several, {split}"
        raise self.fault(Row(line, [text]), 0, "{} may be one number or several", hint)


def shown(text: str) -> str:
    """Text of the file, made short and fit to print."""
    printable = "".join(c if c.isprintable() else " " for c in legible(text[:40]))
    return printable + "…" * (len(text) > 40)
