"""Claims written in Python. A module is imported like a test file, and every `Claim` that it makes is collected."""

from __future__ import annotations

import importlib.util
import sys
import traceback
from contextlib import redirect_stdout
from contextvars import ContextVar
from pathlib import Path

from proofcheck import limits
from proofcheck.errors import InputError, Place
from proofcheck.language.draft import Draft
from proofcheck.language.source import read_text

collected: ContextVar[dict[str, Draft | InputError] | None] = ContextVar("collected", default=None)


def collect(draft: Draft) -> dict[str, Draft | InputError] | None:
    """Add a draft to the module being read, if there is one, and give that module's drafts."""
    drafts = collected.get()
    if drafts is not None and drafts.setdefault(draft.id, draft) != draft:
        raise InputError(f"the id `{draft.id}` is used twice", draft.place)
    return drafts


def read_module(path: Path) -> dict[str, Draft | InputError]:
    lines = read_text(path).split("\n")
    name = f"_proofcheck_target_{path.stem}"
    specification = importlib.util.spec_from_file_location(name, path)
    assert specification and specification.loader
    drafts: dict[str, Draft | InputError] = {}
    token = collected.set(drafts)
    sys.path.insert(0, folder := str(path.parent.resolve()))
    try:
        sys.modules[name] = importlib.util.module_from_spec(specification)
        with redirect_stdout(sys.stderr), limits.deep_recursion(False):  # standard output may be carrying JSON
            specification.loader.exec_module(sys.modules[name])
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:
        rows = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == specification.origin
        ]
        row = error.lineno if isinstance(error, SyntaxError) else rows[-1] if rows else None
        text = lines[row - 1] if row and row <= len(lines) else ""
        place = Place(str(path), row, text, 0, len(text))
        raise InputError(f"importing the file raised {type(error).__name__}: {error}", place) from None
    finally:
        sys.path.remove(folder)
        collected.reset(token)
    return drafts
