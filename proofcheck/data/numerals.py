"""Numbers as text files spell them, and the floats that they stand for."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from decimal import Context, Decimal

import numpy as np

from proofcheck.data.tables import BLOCK_ENTRIES, Floats

GROUPERS = {",": ",", ".": r"\.", " ": "[ \u00a0\u2009\u202f]", "'": "['’]", "_": "_"}
ROUNDED_FROM = 10**11  # from here on, spreadsheets save whole numbers like 1.23457E+11
_SHORT = 16  # a decimal of up to 15 digits and a point is the shortest one for its float


class Notation:
    """A decimal mark, and a thousands separator or none."""

    def __init__(self, decimal: str, thousands: str | None = None) -> None:
        self.decimal, self.thousands = decimal, thousands
        mark, grouper = re.escape(decimal), GROUPERS.get(thousands or "", "(?!)")
        grouped = rf"[1-9][0-9]{{0,2}}(?:{grouper}[0-9]{{3}})+|[1-9][0-9]?(?:{grouper}[0-9]{{2}})+{grouper}[0-9]{{3}}"
        digits = rf"(?:{grouped}|[0-9]+)(?:{mark}[0-9]+)?" + (r"|[0-9]+\.|\.[0-9]+" if decimal == "." else "")
        self._number = re.compile(rf"([-+−]?(?:{digits}))(?:([eE][-+]?[0-9]{{1,4}})|\s*(%))?")
        self._grouper = re.compile(grouper)
        self._plain = re.compile(rf"[0-9{mark}eE +-]*")

    def spelling(self, cell: str) -> str | None:
        """The cell as Python spells it, if it is a number."""
        if not (match := self._number.fullmatch(cell.strip())):
            return None
        digits, exponent, percent = match.groups("")
        digits = self._grouper.sub("", digits).replace(self.decimal, ".").replace("−", "-")
        return digits + ("e-2" if percent else exponent)

    def floats(self, cells: list[str]) -> list[float] | None:
        """None unless every cell is a number."""
        if self._plain.fullmatch("".join(cells)):
            texts = cells if self.decimal == "." else [cell.replace(",", ".") for cell in cells]
            with suppress(ValueError):
                return list(map(float if max(map(len, texts)) <= _SHORT else _to_float, texts))
        numbers = [_to_float(text) for text in map(self.spelling, cells) if text]
        return numbers if len(numbers) == len(cells) else None


def label(spelling: str) -> int | None:
    """The whole number that is written, unless it may have been rounded on the way."""
    number = Decimal(spelling)
    rounded = number.copy_abs() >= min(2**53, max(ROUNDED_FROM, 10 ** len(number.as_tuple().digits)))
    exact = spelling.lstrip("+-").isdigit() or (not rounded and number == number.to_integral_value())
    return int(number) if exact else None


def _to_float(text: str) -> float:
    """The nearest float, unless that would stand for a short decimal and the text is neither it nor the float.

    2.999999999999999889e-01 is the float 0.3 printed at length. 0.29999999999999999999 is no float, and must stay
    below the cell edge at 0.3, so it takes the float next to that one.
    """
    number = float(text)
    if len(text) <= _SHORT or len(short := repr(number)) > _SHORT or number == 0 or math.isinf(number):
        return number
    context = Context(prec=len(text))
    written = context.normalize(Decimal(text))
    printed = Context(prec=len(written.as_tuple().digits)).create_decimal_from_float(number)
    if written in (printed, Decimal(short)):
        return number
    return math.nextafter(number, math.inf if written > Decimal(short) else -math.inf)


def shorten_singles(values: Floats) -> None:
    """Put for each single-precision float that was printed at length the decimal that it stands for in its own type.

    So 6.999999880790710449e-01 becomes 0.7. Whole numbers stay, as do fractions of up to 15 digits, such as 1/1024.
    """
    for start in range(0, len(values), BLOCK_ENTRIES):
        block = values[start : start + BLOCK_ENTRIES]
        with np.errstate(over="ignore"):
            places = np.flatnonzero((block.astype(np.float32) == block) & (block != np.floor(block)))
        decimals = 15 - np.ceil(np.log10(abs(block[places]))).astype(np.int32)
        places = places[np.ldexp(block[places], decimals) % 1 != 0]
        block[places] = [float(np.format_float_scientific(single)) for single in block[places].astype(np.float32)]
