"""The author's macros: their definitions, their scopes and their expansion. Nothing here runs code."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path

from proofcheck.errors import InputError
from proofcheck.language.manuscript.tokens import File, Stream, Token, spelling

_COMMANDS = {"\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand", "\\newrobustcmd"}
_DOCUMENT_COMMANDS = {f"\\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
_DEFS = {"\\def", "\\gdef", "\\edef", "\\xdef"}
_ENVIRONMENTS = {"\\newenvironment", "\\renewenvironment"}
_OTHERS = {"\\let", "\\DeclareMathOperator", *(f"\\DeclarePairedDelimiter{kind}" for kind in ("", "X", "XPP"))}
DEFINERS = _COMMANDS | _DOCUMENT_COMMANDS | _DEFS | _ENVIRONMENTS | _OTHERS
_PROGRAMMING = re.compile(r"\\(if(?!f$).*|.*@.*|csname|expandafter|futurelet|loop)")


@dataclass(frozen=True)
class Macro:
    """`ends` has, for each parameter, the token that ends its argument, or "" for an ordinary one.

    `opening` must follow the name. A macro with a `fault` cannot be used in a display, for the reason given.
    """

    body: tuple[Token, ...] = ()
    ends: tuple[str, ...] = ()
    default: tuple[Token, ...] | None = None
    opening: tuple[str, ...] = ()
    sized: bool = False
    fault: str = ""

    @property
    def is_plain(self) -> bool:
        """Whether it only substitutes. One that programs TeX is left alone in prose."""
        if (self.opening or any(self.ends)) and all(token.text not in ("\\begin", "\\[") for token in self.body):
            return False
        return not self.fault and not any(_PROGRAMMING.fullmatch(token.text) for token in self.body)

    def expansion(self, name: Token, stream: Stream) -> list[Token]:
        """Take the arguments from the stream."""
        if self.fault:
            raise InputError(f"`{name.text}` {self.fault}", name.place, "define it once, with `\\newcommand`")
        if self.sized:
            stream.accept("*")
            stream.optional(name)
        if not all(map(stream.accept, self.opening)):
            raise InputError(f"this use of `{name.text}` does not match its definition", name.place)

        def here(token: Token) -> Token:
            return Token(token.text, name.file, name.start, name.end, token.primitive)

        arguments = []
        if self.default is not None:
            given = stream.optional(name)
            arguments.append([*map(here, self.default)] if given is None else given)
        arguments += [stream.until(end, name) if end else stream.argument(name) for end in self.ends[len(arguments) :]]
        made: list[Token] = []
        body = iter(self.body)
        for token in body:
            slot = next(body, token) if token.text == "#" else None
            if slot and slot.text in map(str, range(1, len(arguments) + 1)):
                made += arguments[int(slot.text) - 1]
            elif not token.is_comment:
                made.append(here(slot or token))
            if len(made) > 1_000_000:
                break  # Far past the budget of whoever expands it.
        return made


class Macros:
    """The definitions in force. One made inside a group is undone at its end."""

    def __init__(self) -> None:
        self._table: dict[str, Macro] = {}
        self._undo: list[dict[str, Macro | None]] = []
        self._undoing: dict[str, list[dict[str, Macro | None]]] = {}

    def get(self, name: str) -> Macro | None:
        return self._table.get(name)

    def enter(self) -> None:
        self._undo.append({})

    def leave(self) -> None:
        for name, macro in (self._undo.pop() if self._undo else {}).items():
            if macro:
                self._table[name] = macro
            else:
                self._table.pop(name, None)

    def define(self, command: Token, stream: Stream, *, certain: bool, everywhere: bool) -> None:
        """Read one definition. It is not `certain` if it stands under a condition that only TeX can settle."""
        for name, macro in self._definitions(command, stream).items():
            old = self._table.get(name)
            if old and command.text.lower().startswith("\\provide"):
                continue
            if not certain and old and (spelling(old.body), old.ends) != (spelling(macro.body), macro.ends):
                macro = Macro(fault="has two definitions, and only TeX can tell which one applies")
            if everywhere or command.text in ("\\gdef", "\\xdef"):
                for saved in self._undoing.pop(name, ()):
                    saved.pop(name, None)
            elif self._undo and name not in self._undo[-1]:
                self._undo[-1][name] = old
                self._undoing.setdefault(name, []).append(self._undo[-1])
            self._table[name] = macro

    def _definitions(self, command: Token, stream: Stream) -> dict[str, Macro]:
        stream.accept("*")
        name = spelling(stream.argument(command))
        if command.text in _ENVIRONMENTS:
            opening = _command(command, stream)
            return {f"begin {name}": opening, f"end {name}": Macro(tuple(stream.argument(command)))}
        is_name = name.startswith("\\") and name not in ("\\csname", "\\expandafter")
        return {name: self._macro(command, stream)} if is_name else {}

    def _macro(self, command: Token, stream: Stream) -> Macro:
        if command.text in _COMMANDS:
            return _command(command, stream)
        if command.text in _DOCUMENT_COMMANDS:
            return _document_command(command, stream)
        if command.text in _DEFS:
            macro = _def(command, stream)
            early = command.text in ("\\edef", "\\xdef") and any(self.get(token.text) for token in macro.body)
            return Macro(fault="is defined by `\\edef` from other macros") if early else macro
        if command.text == "\\let":
            stream.accept("=")
            stream.peek()
            token = stream.next() or command
            return self.get(token.text) or Macro((token._replace(primitive=True),))
        if command.text == "\\DeclareMathOperator":
            return Macro((*_tokens("\\operatorname{"), *stream.argument(command), *_tokens("}")))
        return _paired_delimiter(command, stream)


def _paired_delimiter(command: Token, stream: Stream) -> Macro:
    has_body, has_sides = "X" in command.text, command.text.endswith("PP")
    count = _count(command, stream) if has_body else 1
    before, left, right, after = (stream.argument(command) if has_sides or k in (1, 2) else [] for k in range(4))
    inside = stream.argument(command) if has_body else _tokens("#1")
    body = (*before, *_tokens("\\left"), *left, *inside, *_tokens("\\right"), *right, *after)
    return Macro(body, ("",) * count, sized=True)


def _tokens(text: str) -> list[Token]:
    return [token._replace(primitive=True) for token in Stream(File(Path(), text)).rest()]


def _count(command: Token, stream: Stream) -> int:
    count = spelling(stream.optional(command) or []) or "0"
    if not re.fullmatch("[0-9]", count):
        raise InputError("a macro takes from 0 to 9 arguments", command.place)
    return int(count)


def _command(command: Token, stream: Stream) -> Macro:
    count, default = _count(command, stream), stream.optional(command)
    return Macro(tuple(stream.argument(command)), ("",) * count, None if default is None else tuple(default))


def _document_command(command: Token, stream: Stream) -> Macro:
    signature = re.fullmatch(r"(?:O\{([^{}]*)\})?(m*)", spelling(stream.argument(command)).replace(" ", ""))
    body = tuple(stream.argument(command))
    if not signature:
        return Macro(fault="takes arguments other than `m` and a first `O{...}`")
    macro = Macro(body, ("",) * len(signature[2]))
    if signature[1] is None:
        return macro
    return replace(macro, ends=("", *macro.ends), default=tuple(Stream(File(Path(), signature[1])).rest()))


def _def(command: Token, stream: Stream) -> Macro:
    parts: list[list[str]] = [[]]
    signature = iter(stream.until("{", command))
    for token in signature:
        if token.text == "#":
            next(signature, None)
            parts.append([])
        elif token.text != " ":
            parts[-1].append(token.text)
    body = tuple(stream.until("}", command))
    if any(len(part) > 1 for part in parts[1:]):
        return Macro(fault="has an argument that is ended by several tokens")
    return Macro(body, tuple("".join(part) for part in parts[1:]), opening=tuple(parts[0]))
