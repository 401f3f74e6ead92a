"""Refuses text that the grammar accepts, but that its author may well have meant otherwise."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from lark import Token, Tree

from proofcheck.errors import InputError
from proofcheck.language.source import RAISED, Source

NUMBER_HINT = "write a number in one piece, as `1000` or `0.5`"
_LIST_HINT = f"{NUMBER_HINT}, and put a space after each comma of a list"
_JOINED = re.compile(r"(?<!\w)[0-9]+(?:\.[0-9]+)?(?:,[0-9]+(?:\.[0-9]+)?)+")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}")
_DECIMAL = re.compile(r"([0-9]+|[1-9][0-9]{0,2}\.[0-9]{3}),[0-9]+")
_ITEM = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_TWO_GROUPS = re.compile(r"-?([1-9][0-9]?),[0-9]{3}(\.[0-9]+)?")
_RAISED_POINT = re.compile(rf"(?<=[0-9])[·⋅∙](?!10[{''.join(RAISED)}^])[0-9]")
# The lists whose length is free, with the fewest items that make sense. In any other, a comma too many is an error.
_FEWEST = {"curly": 1, "square": 2, "max": 2, "min": 2, "log": 1}
_STYLES = re.compile("BOLD|SCRIPT|FRAKTUR|BLACK-LETTER|DOUBLE-STRUCK|FINAL|SYMBOL")


def check_unambiguous(source: Source, tree: Tree[Token]) -> None:
    for start, end, message, hint in _doubts(source, tree):
        raise InputError(message, source.plain_place(start, end), hint)


def _doubts(source: Source, tree: Tree[Token]) -> Iterator[tuple[int, int, str, str]]:
    text, offsets = source.plain
    if (at := text.find("...")) >= 0:
        yield at, at + 3, "three dots would be read as `..` and a decimal point", "a range has two dots, as in `1..5`"
    if tree.data == "condition" and text[start := tree.meta.start_pos] == "+":
        yield start, start + 1, "this line does not continue the one before", "a line goes on while a bracket is open"
    styles: dict[str, list[str]] = {}
    for part in tree.iter_subtrees():
        first, last = (part.children[0], part.children[-1]) if part.children else (None, None)
        if isinstance(last, Tree) and last.data == "items":
            if fewest := _FEWEST.get(str(first if part.data == "call" else part.data)):
                yield from _split_numbers(text, last, fewest)
                yield from _stray_thousands(text, last, str(part.data), fewest)
            alone = last.children[0] if len(last.children) == 1 else None
            if part.data in ("curly", "square") and getattr(alone, "data", "") == "range":
                hint = "a range is a set already: leave out the brackets; the set that holds it is `{(1..n)}`"
                yield part.meta.start_pos, part.meta.end_pos, "this has one member, which is the whole range", hint
        for token in part.children:
            if not isinstance(token, Token):
                continue
            start, end = token.start_pos or 0, token.end_pos or 0
            written = source.text[offsets[start] : offsets[end - 1] + 1]
            if token.type == "NUMBER" and re.match("0[0-9]", token):
                yield start, end, f"the number `{token}` starts with a 0", _LIST_HINT
            elif token.type == "NUMBER" and any(c.isalpha() and not c.isascii() for c in written):
                yield start, end, f"`{written}` would be read as the number {token}", "a product needs its sign `*`"
            elif token.type == "TIMES" and _RAISED_POINT.match(source.text, offsets[start]):
                yield start, end, f"`{written}` between digits may be a decimal point", "write `0.5`, or `2*3`"
            elif token.type == "RAISED" and written in RAISED and _raised_again(text, start):
                yield start, end, "a power of a superscript has two readings", "add brackets, as in `(x²)^3`"
            elif token.type == "NAME" and styles.setdefault(token, style := _style(written)) != style:
                yield start, end, f"two different letters are both the name `{token}`", "rename one of them"


def _split_numbers(text: str, items: Tree[Token], fewest: int) -> Iterator[tuple[int, int, str, str]]:
    """Beside commas with a space, one without may mark the thousands or the decimals of a number."""
    spans = [item.meta for item in items.children if isinstance(item, Tree)]
    commas = {text.index(",", left.end_pos) for left, _ in pairwise(spans)}
    if not any(text[comma + 1].isspace() for comma in commas):
        return
    for run in _JOINED.finditer(text, items.meta.start_pos - 1, items.meta.end_pos):
        inside = sum(at in commas for at in range(*run.span()))
        if not inside or len(spans) - inside < fewest:
            continue
        between_fractions = text[run.start() - 1] == text[run.end()] == "/"
        if _THOUSANDS.fullmatch(run[0]) or (_DECIMAL.fullmatch(run[0]) and not between_fractions):
            yield *run.span(), f"`{run[0]}` may be one number or {inside + 1}", _LIST_HINT


def _stray_thousands(text: str, items: Tree[Token], kind: str, fewest: int) -> Iterator[tuple[int, int, str, str]]:
    """`1,500` is two items of a list that increases, as such lists commonly do, unless it is the whole of a set.

    Nobody takes the greatest of x, 1 and 500, or a logarithm to the base 500.
    """
    spans = [item.meta for item in items.children if isinstance(item, Tree)]
    numbers = [Decimal(item[0]) for span in spans if (item := _ITEM.fullmatch(text, span.start_pos, span.end_pos))]
    increasing = all(left < right for left, right in pairwise(numbers))
    for left, right in pairwise(spans):
        joined = _TWO_GROUPS.fullmatch(text, left.start_pos, right.end_pos)
        alone = joined and kind == "curly" and len(spans) == 2 and len(joined[1]) == 1
        if joined and (not increasing or alone or (kind == "call" and len(spans) > fewest)):
            yield *joined.span(), f"`{joined[0]}` may be one number or 2", _LIST_HINT


def _raised_again(text: str, start: int) -> bool:
    return text[text.index(")", start) + 1 :].lstrip().startswith(("^", "**"))


def _style(written: str) -> list[str]:
    """What sets a name's letters apart from the ordinary ones. Italics do not."""
    return [word for letter in written for word in _STYLES.findall(unicodedata.name(letter, ""))]
