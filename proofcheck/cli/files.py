"""Writing a file whole or not at all."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from proofcheck.errors import InputError, Place


def check_writable(path: Path) -> None:
    """Fail before a long run, not after it."""
    if path.is_dir():
        raise InputError("this is a folder, not a file", Place(str(path)))
    if not path.parent.is_dir():
        raise InputError("cannot write the file: its folder does not exist", Place(str(path)))


def write_file(path: Path, content: str | bytes) -> None:
    """A full disk or Ctrl-C leaves the old file as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
            path.write_bytes(data)
            return
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", Place(str(path))) from None
    finally:
        with suppress(OSError):
            partial.unlink()
