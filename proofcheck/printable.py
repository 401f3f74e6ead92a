"""Users' text, made safe to show. It cannot steer a terminal, turn a line round, or fail to be encoded."""

from __future__ import annotations

import re

_CONTROLS = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ufff9-\ufffb"
_DIRECTIONS = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"
_SURROGATES = r"\ud800-\udfff"
_UNSAFE = re.compile(f"[{_CONTROLS}{_DIRECTIONS}{_SURROGATES}]")


def printable(text: str) -> str:
    """One line. A tab is a space, and any other unsafe character is spelt as Python would spell it."""
    return _UNSAFE.sub(_spelt, text)


def printable_lines(text: str) -> str:
    """The same for text whose line breaks are meant."""
    return "\n".join(map(printable, text.split("\n")))


def _spelt(found: re.Match[str]) -> str:
    if "\udc80" <= found[0] <= "\udcff":  # a byte that was not UTF-8
        return f"\\x{ord(found[0]) - 0xDC00:x}"
    return " " if found[0] == "\t" else ascii(found[0])[1:-1]
