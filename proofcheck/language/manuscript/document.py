"""A manuscript as TeX goes through it: files in order, macros expanded, displays and comments picked out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from proofcheck.errors import InputError
from proofcheck.language.manuscript import commands, placement
from proofcheck.language.manuscript import vocabulary as v
from proofcheck.language.manuscript.displays import Comment, Display, Event
from proofcheck.language.manuscript.files import INPUTS
from proofcheck.language.manuscript.macros import DEFINERS, Macro, definitions
from proofcheck.language.manuscript.marks import MARKS
from proofcheck.language.manuscript.program import Program
from proofcheck.language.manuscript.scopes import Run
from proofcheck.language.manuscript.tokens import File, Stream, Token, spelling

DISPLAY_TOKENS = 4 * MARKS
EXPANSION_TOKENS = 100_000
MANUSCRIPT_EXPANSION_TOKENS = 1_500_000

_CLOSERS = {"{": "}", "\\bgroup": "}", "\\begingroup": "\\endgroup"}
_BREAK = re.compile(r"\n[ \t]*\n|[.:,]\s+$")
_BY_CODE = re.compile(r"\^\^[0-9a-f]{2}")
_DROPS = re.compile(r"\\(?:comment|setbox|iffalse)\b")
_QUOTED = re.compile(r"\*?(?:\[[^]\n]*\])?(?:\{[^}\n]*\}|(\S)[^\n]*?\1)")
_OPTIONS = re.compile(r"(?:(?:left\s*=\s*\\empheqlbrace|(?:box|label)\s*=[^,]*|compact)[\s,]*)*")
_DEPTH = {
    **dict.fromkeys(["{", "\\left", "\\begingroup", "\\bgroup", "\\begin"], 1),
    **dict.fromkeys(["}", "\\right", "\\endgroup", "\\egroup", "\\end"], -1),
}
_TWO_ARGUMENTS = {*v.FRACTIONS, "\\overset", "\\underset", "\\stackrel"}
_ONE_ARGUMENT = {
    *_TWO_ARGUMENTS,
    *(set(v.DECORATIONS) - v.FONT_SWITCHES),
    *v.ENCLOSURES,
    *v.TEXTS,
    *(name for name, count in v.IGNORED.items() if count),
    *v.commands("tag label footnote underbrace overbrace substack intertext shortintertext"),
}


class Document:
    def __init__(self, path: Path, root: Path | None) -> None:
        self._program = Program(path, root)
        self._files, self._scopes = self._program.files, self._program.scopes
        self._theorems: set[str] = set()
        self._explained: set[str] = set()
        self._local: dict[str, tuple[Macro, int]] = {}  # what the display defines, and how deep in it
        self._depth = self._spent = self._spent_here = 0
        self._subfiles: set[File] = set()
        self._wants_label = self._has_class = False
        self._outer_label: str | None = None
        self._display: Display | None = None
        self._looked_at: Token | None = None  # so that a run of macros does not look back over the same tokens

    def __iter__(self) -> Iterator[Event]:
        """The displays, the `% proofcheck` comments, and the faults that belong to no display.

        A comment inside a display comes before that display.
        """
        program = self._program
        while stream := self._files.current:
            if not self._display:
                self._skip_prose(stream)
            if not stream.pending:
                self._spent_here = 0
            if (token := stream.next()) is None:
                yield from self._close(stream)
            elif token.is_comment:
                program.in_line = False
                token.file.waiting.pop(token.start, None)
                yield Comment(token, program.branches, self._display is not None)
            elif display := self._display:
                try:
                    ended = self._in_display(token, stream, display)
                except InputError as error:
                    if self._spent > MANUSCRIPT_EXPANSION_TOKENS or program.conditionals.too_deep:
                        raise
                    display.error, ended = display.error or error, False
                    if self._spent_here > EXPANSION_TOKENS:
                        stream.pending.clear()
                if ended:
                    self._display, display.end, self._local = None, stream.position, {}
                    yield from placement.lost(display.opening.file, display.opening.start)
                    yield display
            else:
                self._in_prose(token, stream)
        if self._display:
            raise self._display.error or _never_closed(self._display)
        yield from [*program.faults, *self._files.unread()]

    def expanded(self, stream: Stream) -> list[Token]:
        """The LaTeX of a symbol, with the macros now in force written out. It may explain an unsettled one."""
        found: list[Token] = []
        self._spent_here = 0
        stream.push(tokens := [token for token in stream.rest() if token.text != "$"])
        if tokens and (tokens[0].text not in commands.MATHEMATICS or spelling(tokens) == tokens[0].text):
            self._explained.add(tokens[0].text)
        while token := stream.next():
            if not self._expand(token, stream, after=found):
                found.append(token)
        return found

    def _skip_prose(self, stream: Stream) -> None:
        program, start = self._program, stream.position
        if _BREAK.search(prose := stream.skip_prose()):
            program.after, program.in_line = None, program.in_line and "\n\n" not in prose
        if (spelt := _BY_CODE.search(prose)) and not stream.file.is_package:
            self._scopes.doubts.everything = Token("^^", stream.file, start + spelt.start(), start + spelt.end())

    def _close(self, stream: Stream) -> Iterator[InputError]:
        self._files.stack.pop()
        self._program.conditionals.leave(stream.file)
        if stream.file.is_package:
            self._scopes.end_package(stream.file)
            self._program.after = None
        yield from placement.lost(stream.file, len(stream.file.text))

    def _meaning(self, name: str) -> Macro | None:
        macro = self._local[name][0] if name in self._local else self._scopes.get(name)
        return None if macro and macro.fault and name in self._explained else macro

    def _expand(self, token: Token, stream: Stream, name: str | None = None, after: Sequence[Token] = ()) -> bool:
        macro = None if token.primitive and not name else self._meaning(name or token.text)
        if macro:
            start = stream.position
            made = macro.expansion(token.spelt(name) if name else token, stream)
            if macro.ends and "#" not in macro.text:
                stream.file.remove(range(start, stream.position))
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
        if self._programs_display(token, stream, display) or self._expand(token, stream, after=display.tokens):
            return False
        self._track_groups(token)
        if token.text in ("\\begin", "\\end"):
            name = spelling(stream.argument(token))
            if token.text == "\\end" and name == display.environment:
                return True
            if name == "document" or commands.DISPLAY.fullmatch(name):
                display.error = display.error or _never_closed(display)
                stream.push([token, *map(token.spelt, f"{{{name}}}")])
                return True
            if self._depth < 0 and self._scopes.is_own(_half(token, name)):
                stream.push([token.spelt("\\endgroup")])  # The environment that opened the display is a group.
            if self._expand(token, stream, _half(token, name)):
                return False
            token = token.spelt(f"{token.text}{{{name}}}")
        elif token.text == display.environment == "\\]" or (
            token.text == display.environment == "$" and _dollar_follows(stream)
        ):
            return True
        elif token.text in INPUTS:
            try:
                self._files.open(token, stream)
            except InputError as error:
                self._program.faults.append(error)  # the file may hold anything, though this display is not marked
                raise
            return False
        if len(display.tokens) < DISPLAY_TOKENS:
            display.tokens.append(token)
        elif not display.error:
            display.error = InputError(f"the display is past the limit of {DISPLAY_TOKENS:,} tokens", token.place)
        return False

    def _programs_display(self, token: Token, stream: Stream, display: Display) -> bool:
        """Carry out a definition or a conditional inside a display, if the token starts one."""
        text, conditionals, doubts = token.text, self._program.conditionals, self._scopes.doubts
        if not token.is_command:
            return False
        before = conditionals.branch
        if text in DEFINERS:
            if text in ("\\gdef", "\\xdef") or (display.tokens and display.tokens[-1].text == "\\global"):
                doubts.command(text, stream.ahead(), token)
            for name, macro in definitions(token, stream, self._meaning):
                self._program.note(name, macro, token)
                self._local[name] = macro if "provide" not in text.lower() else _unsettled(token), self._depth
        elif conditionals.starts(text, stream):
            conditionals.begin(token, stream, text == "\\ifmmode" or conditionals.truth(text))
        elif not conditionals.ends(token, stream):
            if text not in commands.INERT and not self._scopes.is_own(text):
                doubts.command(text, stream.ahead(), token)
            return False
        if conditionals.branch is not before:
            macro = self._scopes.get(text) or Macro()
            message = f"`{text}` {macro.fault or 'is a test that only TeX can settle'}"
            raise InputError(message, token.place, "put a whole display, with its comments, in each branch")
        return True

    def _track_groups(self, token: Token) -> None:
        """A definition inside a display may end with its group, or with its cell of a table."""
        step = _DEPTH.get(token.text, 0)
        self._depth += step
        if step < 0 or token.text in ("&", "\\\\", "\\cr", "\\middle", "$"):
            for name, (macro, depth) in self._local.items():
                if not macro.fault and (not step or depth > self._depth):
                    self._local[name] = _unsettled(token), depth

    def _in_prose(self, token: Token, stream: Stream) -> None:
        text, program = token.text, self._program
        if text in _CLOSERS:
            run = Run.ANY_TIME if program.after and text == "{" else Run.NOW
            program.enter(program.after if run and program.after else token, _CLOSERS[text], run)
            program.after = None
        elif text in ("}", "\\egroup", "\\endgroup"):
            program.leave(text.replace("\\egroup", "}"))
        elif token.is_command and program.carries_out(token, stream):
            pass
        elif text in INPUTS and not self._scopes.is_own(text):
            self._input(token, stream)
        elif text == "\\endinput":
            line_end = stream.file.text.find("\n", token.end) + 1
            self._stop(token, stream, line_end or stream.end)
        elif token.file.is_package:
            if token.is_command:
                program.passes_over(token, stream)
        elif text == "$" and not program.in_line and _dollar_follows(stream):
            self._open(token, "$")
        elif text in ("$", "\\(", "\\)"):
            program.in_line, program.after = not program.in_line if text == "$" else text == "\\(", None
        elif text == "\\[" and (token.primitive or not self._is_expandable(text, stream)):
            self._open(token, "\\]")
        elif text in ("\\begin", "\\end"):
            self._environment(token, stream)
        elif token.is_command:
            self._command(token, stream)

    def _command(self, token: Token, stream: Stream) -> None:
        text = token.text
        if text == "\\label" and self._wants_label:
            self._outer_label, self._wants_label = spelling(stream.argument(token)), False
        elif text in ("\\verb", "\\lstinline", "\\url", "\\href") and not stream.pending:
            if match := _QUOTED.match(stream.file.text, stream.position, stream.position + 2000):
                stream.file.quote(range(stream.position, match.end()))
                stream.position = match.end()
        elif text == "\\includeonly":
            self._files.selective = True
        elif text == "\\newtheorem":
            self._theorems.update(re.findall(r"^[\s*]*\{(.*?)\}", stream.ahead()))
            self._program.after = None
        elif not token.primitive and self._is_expandable(text, stream):
            self._expand(token, stream)
        else:
            self._program.passes_over(token, stream)

    def _is_expandable(self, name: str, stream: Stream) -> bool:
        macro = self._scopes.get(name) if self._scopes.is_own(name) else None
        grabbed = self._program.after and commands.GRABBING.fullmatch(self._program.after.text)
        return bool(macro and macro.is_plain and not grabbed and not (macro.ends and stream.peek() in ("", "}")))

    def _input(self, token: Token, stream: Stream) -> None:
        program = self._program
        if token.text == "\\documentclass" and not token.file.is_package:
            program.in_skipped_preamble, self._has_class = self._has_class and len(self._files.stack) > 1, True
        if not (token.file.is_package and stream.peek() in ("", "}")):
            self._files.open(token, stream, sure=not program.run_at(token))
        if "physics" in self._files.packages:
            self._scopes.taken |= set(v.commands("abs norm dd var erf"))
            self._scopes.doubts.add("\\div", token)
        if self._files.current and self._files.current.file.is_package:
            self._scopes.settle()
        program.after = None

    def _stop(self, token: Token, stream: Stream, end: int) -> None:
        """The file ends at `end`, if TeX runs this token."""
        if self._program.run_at(token):
            self._files.stack[-1].sure = False
        else:
            stream.file.remove(range(end, stream.end + 1))
            stream.end = min(end, stream.end)

    def _environment(self, token: Token, stream: Stream) -> None:
        program = self._program
        if stream.peek() != "{":
            program.passes_over(token, stream)
            return
        name, opens = spelling(stream.argument(token)), token.text == "\\begin"
        halves = [self._scopes.get(f"\\{end}{name}") for end in ("", "end")]
        if name == "document":
            self._document(token, stream)
        elif opens and commands.VERBATIM.fullmatch(name) and not (halves[0] and name == "comment"):
            stretch = stream.skip_past(rf"\\end\s*\{{{re.escape(name)}\}}")
            if name.startswith(("filecontents", "alltt")):
                program.skim(stream.file, stretch)
            elif name == "comment":
                stream.file.remove(stretch)
            else:
                stream.file.quote(stretch)
        elif opens and commands.DISPLAY.fullmatch(name):
            options = spelling(stream.optional(token) or []) if name.startswith(("empheq", "dmath")) else ""
            if re.match("x*alignat|IEEE|empheq", name):
                stream.argument(token)
            display = self._open(token, name)
            if not _OPTIONS.fullmatch(options):
                display.error = InputError("these options may add to the formula", token.place, "write it all inside")
        elif _wraps_environment(halves):
            if opens:
                program.enter(token, "\\endgroup")
            else:
                stream.push([token.spelt("\\endgroup")])
            self._expand(token, stream, _half(token, name))
        elif opens:
            is_group = commands.GROUPS.fullmatch(name) or name in self._theorems
            is_unsettled = self._scopes.doubts.about(f"\\{name}", is_own=False) and not is_group
            may_drop = is_unsettled or (halves[0] and _DROPS.search(halves[0].text))
            run = Run.ANY_TIME if may_drop else Run.NOW if is_group else Run.PERHAPS
            program.enter(token, f"\\end{{{name}}}", run)
            if halves[0]:
                program.passes_over(token.spelt(f"\\{name}"), stream)
            program.after = token
        else:
            program.leave(f"\\end{{{name}}}")
        if name == "subequations":
            self._outer_label, self._wants_label = None, opens

    def _document(self, token: Token, stream: Stream) -> None:
        """A file with a preamble of its own, such as a subfile, may or may not be read as a group."""
        program, is_inner = self._program, self._program.in_skipped_preamble or stream.file in self._subfiles
        program.after = None
        if token.text == "\\begin" and is_inner:
            self._subfiles.add(stream.file)
            program.in_skipped_preamble = False
            program.enter(token, "\\end{document}")
        elif token.text == "\\begin":
            self._scopes.settle()
        else:
            if is_inner:
                program.leave("\\end{document}")
            stream.pending.clear()
            self._stop(token, stream, stream.position)

    def _open(self, token: Token, environment: str) -> Display:
        lead = re.split(r"\.\s|\\end\{|\\\]|\$\$", token.file.text[max(0, token.start - 400) : token.start])[-1]
        probable = re.search(r"with\s+(a\s+)?probability", lead, re.IGNORECASE) is not None
        self._display = display = Display(token, environment, self._outer_label, said_probable=probable)
        display.branches = self._program.branches
        self._outer_label, self._wants_label, self._depth = None, False, 0
        self._program.in_line, self._program.after = False, None
        if place := self._scopes.doubts.everything:
            message = f"the command at {place.place} may change what any formula prints"
            display.error = InputError(message, token.place, "remove it, or check a copy without it")
        for half in ("\\[", "\\]") if environment == "\\]" else (f"\\{environment}", f"\\end{environment}"):
            if not token.primitive and any(commands.prints(macro.text) for macro in self._scopes.candidates(half)):
                message = f"`{half}` is redefined, and may add to the formula"
                display.error = InputError(message, token.place, "give the new environment a name of its own")
        return display


def _wraps_environment(halves: list[Macro | None]) -> bool:
    """Whether the author's environment only stands for another, which may be a display."""
    texts = [half.text for half in halves if half and half.is_plain and not _DROPS.search(half.text)]
    return len(texts) == 2 and re.search(r"\\(?:begin|end)\b|\\[\[\]]|\$", "".join(texts)) is not None


def _half(token: Token, environment: str) -> str:
    """The macro that `\\begin` or `\\end` runs."""
    return f"\\end{environment}" if token.text == "\\end" else f"\\{environment}"


def _unsettled(token: Token) -> Macro:
    return Macro(fault=f"is defined inside the display, and that may not hold after {token.place}")


def _awaits_argument(tokens: Sequence[Token]) -> bool:
    """In `\\frac1\\total` the macro is one argument, however many tokens it makes."""
    depth = arguments = 0
    for token in reversed(tokens):
        if token.text != " " and not depth:
            if token.text in (_TWO_ARGUMENTS if arguments else _ONE_ARGUMENT) or (
                token.text in v.ENCLOSURES and tokens[-1].text == "*"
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
