"""Standard output carries results. Standard error carries progress and errors."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from proofcheck.errors import InputError

Item = TypeVar("Item")


def show(lines: Iterable[Text | str]) -> None:
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    for line in lines:
        console.print(line)


def show_json(document: Any) -> None:
    sys.stdout.write(json.dumps(document, indent=1) + "\n")


def complain(problem: InputError | str) -> None:
    sys.stderr.write(f"error: {problem}\n")


def tracked(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """The items, with a progress bar for as long as they last if there is a terminal to show it."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    with bar:
        task = bar.add_task(description, total=total)
        for item in items:
            bar.advance(task)
            yield item
