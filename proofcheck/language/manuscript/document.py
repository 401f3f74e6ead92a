"""A manuscript as TeX goes through it: files in order, macros expanded, displays and comments picked out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from proofcheck import limits
from proofcheck.errors import InputError
from proofcheck.language.manuscript.displays import Display
from proofcheck.language.manuscript.files import INPUTS, Files
from proofcheck.language.manuscript.macros import DEFINERS, Macros
from proofcheck.language.manuscript.marks import MARKS
from proofcheck.language.manuscript.tokens import Stream, Token, spelling
from proofcheck.language.manuscript.vocabulary import DECORATIONS, FONT_SWITCHES, FRACTIONS

DISPLAY_TOKENS = 4 * MARKS
EXPANSION_TOKENS = 100_000
MANUSCRIPT_EXPANSION_TOKENS = 1_500_000

_DISPLAY = re.compile(
    r"(equation|align|flalign|x{0,2}alignat|gather|multline|(sub|IEEE)?eqnarray|displaymath|dmath|empheq)\*?"
)
_VERBATIM = re.compile(r"([BL]?[vV]erbatim|lstlisting|minted|comment|filecontents|alltt)\*?")


class Document:
    def __init__(self, path: Path, root: Path | None) -> None:
        self._files = Files(path, root)
        self._macros = Macros()
        self._switches: dict[str, bool | None] = {"\\iftrue": True, "\\iffalse": False}
        self._conditions: list[bool | None] = []
        self._braces = self._spent = self._spent_here = 0
        self._in_body = self._in_line = self._wants_label = False
        self._outer_label: str | None = None
        self._display: Display | None = None
        self._looked_at: Token | None = None  # so that a run of macros does not look back over the same tokens

    def __iter__(self) -> Iterator[Display | Token]:
        """The displays and the `% proofcheck` comments. A comment inside a display comes before that display."""
        while stream := self._files.current:
            if not self._display:
                stream.skip_prose()
            if not stream.pending:
                self._spent_here = 0
            if (token := stream.next()) is None:
                self._files.close()
            elif token.is_comment:
                self._in_line = False
                yield token
            elif display := self._display:
                try:
                    ended = self._in_display(token, stream, display)
                except InputError as error:
                    if self._spent > MANUSCRIPT_EXPANSION_TOKENS or len(self._conditions) > limits.NESTING:
                        raise
                    display.error, ended = display.error or error, False
                    stream.pending.clear()
                if ended:
                    self._display, display.end = None, stream.position
                    yield display
                    self._macros.leave()
            else:
                self._in_prose(token, stream)
        if self._display:
            raise self._display.error or _never_closed(self._display)

    def expanded(self, stream: Stream) -> list[Token]:
        """A piece of mathematics with the macros now in force written out."""
        found: list[Token] = []
        self._spent_here = 0
        while token := stream.next():
            if not self._expand(token, stream, after=found):
                found.append(token)
        return found

    def _expand(self, token: Token, stream: Stream, name: str | None = None, after: Sequence[Token] = ()) -> bool:
        macro = None if token.primitive else self._macros.get(name or token.text)
        if macro:
            made = macro.expansion(token, stream)
            if self._looked_at is not (after[-1] if after else None) and _awaits_argument(after):
                made = [token.spelt("{"), *made, token.spelt("}")]
            self._looked_at = after[-1] if after else None
            self._spent += len(made) + 1
            self._spent_here += len(made) + 1
            if self._spent_here > EXPANSION_TOKENS or self._spent > MANUSCRIPT_EXPANSION_TOKENS:
                limit = EXPANSION_TOKENS if self._spent_here > EXPANSION_TOKENS else MANUSCRIPT_EXPANSION_TOKENS
                message = f"macros expand past the limit of {limit:,} tokens here"
                raise InputError(message, token.place, f"is `{token.text}` defined in terms of itself?")
            stream.push(made)
        return macro is not None

    def _in_display(self, token: Token, stream: Stream, display: Display) -> bool:
        """Take one token. Return whether it ended the display."""
        if self._programs(token, stream) or self._expand(token, stream, after=display.tokens):
            return False
        if token.text in ("\\begin", "\\end"):
            name = spelling(stream.argument(token))
            if self._expand(token, stream, f"{token.text[1:]} {name}"):
                return False
            if token.text == "\\end" and name == display.environment:
                return True
            if name == "document" or _DISPLAY.fullmatch(name):
                display.error = display.error or _never_closed(display)
                stream.push([token, *map(token.spelt, f"{{{name}}}")])
                return True
            token = token.spelt(f"{token.text}{{{name}}}")
        elif token.text == display.environment == "\\]" or (
            token.text == display.environment == "$" and _dollar_follows(stream)
        ):
            return True
        elif token.text in INPUTS:
            self._files.open(token, stream)
            return False
        if len(display.tokens) < DISPLAY_TOKENS:
            display.tokens.append(token)
        elif not display.error:
            display.error = InputError(f"the display is past the limit of {DISPLAY_TOKENS:,} tokens", token.place)
        return False

    def _in_prose(self, token: Token, stream: Stream) -> None:
        text = token.text
        if self._programs(token, stream):
            return
        if text in ("{", "}", "\\begingroup", "\\endgroup"):
            opens = text in ("{", "\\begingroup")
            self._braces = max(0, self._braces + (1 if opens else -1))
            (self._macros.enter if opens else self._macros.leave)()
        elif self._files.in_package and text not in ("\\RequirePackage", "\\endinput"):
            return
        elif text == "$" and not self._in_line and _dollar_follows(stream):
            self._open(token, "$")
        elif text == "$":
            self._in_line = not self._in_line
        elif text == "\\[" and (token.primitive or not self._macros.get(text)):
            self._open(token, "\\]")
        elif text in ("\\begin", "\\end"):
            self._environment(token, stream)
        elif text in INPUTS:
            self._files.open(token, stream)
        elif text == "\\label" and self._wants_label:
            self._outer_label, self._wants_label = spelling(stream.argument(token)), False
        elif text in ("\\verb", "\\lstinline", "\\url", "\\href") and not stream.pending:
            quoted = re.compile(r"\*?(?:\[[^]\n]*\])?(?:\{[^}\n]*\}|(\S)[^\n]*?\1)")
            match = quoted.match(stream.file.text, stream.position, stream.position + 2000)
            stream.position = match.end() if match else stream.position
        elif (macro := self._macros.get(text)) and macro.is_plain and not (macro.ends and stream.peek() in ("", "}")):
            self._expand(token, stream)

    def _environment(self, token: Token, stream: Stream) -> None:
        if stream.peek() != "{":
            return
        name, opens = spelling(stream.argument(token)), token.text == "\\begin"
        own = self._macros.get(f"{token.text[1:]} {name}")
        if name == "document":
            self._in_body = True
            if not opens:
                self._files.close()
        elif opens and _VERBATIM.fullmatch(name):
            stream.skip_past(rf"\\end\s*\{{{re.escape(name)}\}}")
        elif opens and _DISPLAY.fullmatch(name):
            if name.startswith(("empheq", "dmath")):
                stream.optional(token)
            if re.match("x*alignat|IEEE|empheq", name):
                stream.argument(token)
            self._open(token, name)
        elif own and own.is_plain and any(part.text in ("\\begin", "\\end", "\\[", "\\]", "$") for part in own.body):
            self._expand(token, stream, f"{token.text[1:]} {name}")
        else:
            (self._macros.enter if opens else self._macros.leave)()
            if name == "subequations":
                self._outer_label, self._wants_label = None, opens

    def _open(self, token: Token, environment: str) -> None:
        lead = re.split(r"\.\s|\\end\{|\\\]|\$\$", token.file.text[max(0, token.start - 400) : token.start])[-1]
        probable = re.search(r"with\s+(a\s+)?probability", lead, re.IGNORECASE) is not None
        self._display = Display(token, environment, self._outer_label, said_probable=probable)
        self._outer_label, self._wants_label, self._in_line = None, False, False
        self._macros.enter()

    def _programs(self, token: Token, stream: Stream) -> bool:
        """Carry out a definition or a conditional, if the token starts one."""
        text = token.text
        if not token.is_command:
            return False
        if text in DEFINERS or (text == "\\global" and stream.peek() in DEFINERS):
            # Braces in a preamble are the arguments of hooks and tests, rather than groups.
            hooked = self._braces > 0 and not self._in_body
            command = (stream.next() or token) if text == "\\global" else token
            certain = not hooked and None not in self._conditions
            with suppress(*[InputError] * self._files.in_package):
                self._macros.define(command, stream, certain=certain, everywhere=hooked or text == "\\global")
        elif text == "\\newif":
            self._switches[spelling(stream.argument(token))] = False
        elif (setting := re.fullmatch(r"\\(.+)(true|false)", text)) and f"\\if{setting[1]}" in self._switches:
            self._switches[f"\\if{setting[1]}"] = None if None in self._conditions else setting[2] == "true"
        elif self._is_conditional(text, stream):
            truth = self._display is not None if text == "\\ifmmode" else self._switches.get(text)
            if truth is None and self._display:
                self._display.tokens.append(token)
            if text in ("\\ifx", "\\ifdefined"):
                for _ in range(1 + (text == "\\ifx")):
                    stream.next()
            if truth is not False or self._skip_branch(token, stream) == "\\else":
                self._conditions.append(truth)
            if len(self._conditions) > limits.NESTING:
                raise InputError(f"conditionals are nested more than {limits.NESTING} deep", token.place)
        elif text == "\\else" and self._conditions:
            if self._conditions[-1]:
                self._skip_branch(token, stream)
                self._conditions.pop()
        elif text == "\\fi":
            del self._conditions[-1:]
        else:
            return False
        return True

    def _is_conditional(self, text: str, stream: Stream) -> bool:
        """One that a class file declared is known by its name, and by taking no argument as `\\ifthenelse` does."""
        if text in self._switches or not text.startswith("\\if"):
            return text in self._switches
        return text != "\\iff" and not self._macros.get(text) and stream.peek() != "{"

    def _skip_branch(self, opening: Token, stream: Stream) -> str:
        depth = 0
        while token := stream.next():
            if token.text in ("\\else", "\\fi") and not depth:
                return token.text
            depth += self._is_conditional(token.text, stream) - (token.text == "\\fi")
            stream.skip_prose()
        if self._files.in_package:
            return "\\fi"
        raise InputError(f"this `{opening.text}` has no `\\fi`", opening.place)


def _awaits_argument(tokens: Sequence[Token]) -> bool:
    """In `\\frac1\\total` the macro is one argument, however many tokens it makes."""
    depth = arguments = 0
    for token in reversed(tokens):
        if token.text != " " and not depth:
            if token.text in FRACTIONS or (
                token.text in DECORATIONS and token.text not in FONT_SWITCHES and not arguments
            ):
                return True
            if arguments or token.text == "{":
                break
            arguments = 1
        depth += (token.text == "}") - (token.text == "{")
    return False


def _dollar_follows(stream: Stream) -> bool:
    token = stream.next()
    if token and token.text != "$":
        stream.push([token])
    return token is not None and token.text == "$"


def _never_closed(display: Display) -> InputError:
    return InputError("this display is never closed", display.opening.place)
