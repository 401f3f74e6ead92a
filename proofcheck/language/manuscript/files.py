"""The files of a manuscript. `\\input` reads only below one folder, since a manuscript may come from a stranger."""

from __future__ import annotations

import os
from pathlib import Path

from proofcheck import limits
from proofcheck.errors import InputError
from proofcheck.language.manuscript.tokens import File, Stream, Token, spelling
from proofcheck.language.source import read_text

FILES = 2_000

_PACKAGES = {"\\usepackage", "\\RequirePackage"}
_IMPORTS = {"\\import", "\\subimport"}
INPUTS = {"\\input", "\\include", "\\subfile", "\\endinput", *_IMPORTS, *_PACKAGES}
_PICTURES = {".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex", ".bbl"}
_PART_OF_TEX = {"glyphtounicode", "epsf", "xy", "xypic", "amssym", "insbox"}


class Files:
    """The files being read, innermost last."""

    def __init__(self, path: Path, root: Path | None) -> None:
        self._folder = path.parent
        self._root = os.path.realpath(root or path.parent)
        self._open = [Stream(File(path, read_text(path)))]
        self._packages: set[Path] = set()
        self._count, self._characters = 1, self._open[0].end

    @property
    def current(self) -> Stream | None:
        return self._open[-1] if self._open else None

    @property
    def in_package(self) -> bool:
        """Of the author's own packages only the definitions are read."""
        return self._open[-1].file.path.suffix == ".sty"

    def close(self) -> None:
        self._open.pop()

    def open(self, command: Token, stream: Stream) -> None:
        """Carry out one of the `INPUTS`."""
        if command.text == "\\endinput":
            self.close()
        elif command.text in _PACKAGES:
            stream.optional(command)
            for package in reversed(spelling(stream.argument(command)).split(",")):
                path = self._folder / f"{package.strip()}.sty"
                if path not in self._packages and os.path.isfile(path):
                    self._packages.add(path)
                    self._read(self._confined(path, command), command)
        else:
            folder = spelling(stream.argument(command)) if command.text in _IMPORTS else ""
            name = Path(folder, _file_name(command, stream))
            if name.suffix not in _PICTURES and str(name).removesuffix(".tex") not in _PART_OF_TEX:
                self._read(self._find(name, command), command)

    def _find(self, name: Path, command: Token) -> Path:
        folders = [self._folder, command.file.path.parent]
        for folder in reversed(folders) if command.text == "\\subimport" else folders:
            for path in (folder / f"{name}.tex", folder / name):
                if os.path.isfile(self._confined(path, command)):
                    return path
        raise InputError(f"cannot find the file `{name}`", command.place, f"it was looked for in {self._folder}")

    def _confined(self, path: Path, command: Token) -> Path:
        if not Path(os.path.realpath(path)).is_relative_to(self._root):
            hint = "if you trust the manuscript, name a folder that holds both with --input-root"
            raise InputError(f"`{path}` lies outside the folder {self._root}", command.place, hint)
        return path

    def _read(self, path: Path, command: Token) -> None:
        if not path.name.endswith(".sty") and any(path.samefile(stream.file.path) for stream in self._open):
            chain = " -> ".join([*(stream.file.path.name for stream in self._open), path.name])
            raise InputError(f"the files include each other in a cycle: {chain}", command.place)
        self._open.append(Stream(File(path, read_text(path))))
        self._count, self._characters = self._count + 1, self._characters + self._open[-1].end
        if self._count > FILES or self._characters > limits.FILE_BYTES:
            message = f"the manuscript is past the limit of {FILES:,} files or {limits.FILE_BYTES:,} characters"
            raise InputError(message, command.place)


def _file_name(command: Token, stream: Stream) -> str:
    if stream.peek() == "{":
        return spelling(stream.argument(command)).strip('"')
    name = ""
    while (token := stream.next()) and len(token.text) == 1 and token.text not in " }":
        name += token.text
    stream.push([token] if token else [])
    return name
