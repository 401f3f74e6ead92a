"""The `% proofcheck` comments, and what they have said by the time a display is reached."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from proofcheck.errors import InputError, nearest
from proofcheck.language.manuscript.notation import Symbol, split_symbol, symbol
from proofcheck.language.manuscript.scanner import Scanner
from proofcheck.language.manuscript.setting import Given, Setting, read_given
from proofcheck.language.manuscript.tokens import Stream, Token
from proofcheck.language.source import Source

_KEYWORDS = ("proofcheck", "proofcheck-all", "proofcheck-symbol")
_COMMENT = re.compile(r"%+\s*(proofcheck(?:[-_‐‑–]\w+|\w*|\s+(?:all|symbol)))\s*:\s*", re.IGNORECASE)
_FORMULA = re.compile(r"\bin\s*[\[({\d]|[~<>=]|with probability")
_PROBABILITY = re.compile(r"with\s+probability\b(?:\s+at\s+least\b|\s*(?:>=|≥))?\s*", re.IGNORECASE)


@dataclass
class Own:
    """The comments for the next display alone. `first` is None while there are none."""

    first: Token | None = None
    lines: list[Given] = field(default_factory=list)
    probability: Source | None = None
    error: InputError | None = None


class Comments:
    """A comment for all later displays that cannot be read might have been a hypothesis, so it stops them all."""

    def __init__(self, expand: Callable[[Stream], list[Token]]) -> None:
        self._expand = expand
        self._declarations: dict[str, Given] = {}
        self._hypotheses: list[Given] = []
        self.symbols: dict[tuple[tuple[str, str], ...], Symbol] = {}
        self.error: InputError | None = None
        self.own = Own()

    def setting(self, own: Own) -> Setting:
        return Setting(self._declarations, self._hypotheses, own.lines)

    def read(self, token: Token) -> None:
        match = _COMMENT.match(token.text)
        keyword = match[1].lower() if match else ""
        try:
            if match and keyword in _KEYWORDS:
                line = Source(token.text[match.end() :].rstrip(), token.place.file, token.place.line)
                if keyword == "proofcheck-symbol":
                    self._symbol(line, token, match.end())
                elif keyword == "proofcheck-all":
                    self._for_all(line)
                else:
                    self.own.first = self.own.first or token
                    self._for_next(line)
            elif match:
                raise InputError(f"unknown comment `{keyword}`", token.place, nearest(keyword, _KEYWORDS))
            elif _FORMULA.search(token.text):
                raise InputError("this comment lacks its colon", token.place, "write `% proofcheck: LINE`")
        except InputError as error:
            if keyword == "proofcheck":
                self.own.error = self.own.error or error
            else:
                self.error = self.error or error

    def _for_next(self, line: Source) -> None:
        if match := _PROBABILITY.match(line.text):
            if self.own.probability:
                raise InputError("the display already has a probability", line.place())
            self.own.probability = replace(line, text=line.text[match.end() :])
        elif line.plain[0].strip():
            self.own.lines += read_given(line)

    def _for_all(self, line: Source) -> None:
        if _PROBABILITY.match(line.text):
            raise InputError("a probability belongs to one display", line.place(), "write `% proofcheck: with ...`")
        for given in read_given(line):
            if given.name:
                self._declarations[given.name] = given
            else:
                self._hypotheses.append(given)

    def _symbol(self, line: Source, token: Token, offset: int) -> None:
        length, meaning = split_symbol(line)
        start = token.start + offset
        if token.file.text[start : start + length] != line.text[:length]:
            raise InputError("a symbol cannot be given inside a macro", token.place)
        tokens = [part for part in self._expand(Stream(token.file, start, start + length)) if part.text != "$"]
        made = symbol(Scanner(tokens, self._declarations.__contains__).marks(), meaning)
        self.symbols[made.key] = made
