"""The `proofcheck` command: its sub-commands, and what becomes of every kind of failure."""

from __future__ import annotations

import io
import os
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from proofcheck.cli import bound, browse, check, evaluate, init, report, tighten, verify
from proofcheck.cli.console import complain, show
from proofcheck.errors import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("check")(check.check)
app.command("eval")(evaluate.evaluate)
app.command("latex")(browse.latex)
app.command("list")(browse.list_claims)
app.command("show")(browse.show_claim)
app.command("tighten")(tighten.tighten)
app.command("report")(report.report)
app.command("verify")(verify.verify)
app.command("init")(init.init)
app.add_typer(bound.app, name="bound")


def _print_version(wanted: bool) -> None:
    if wanted:
        show([f"proofcheck {version('proofcheck')}"])
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Check the inequalities of probability and learning theory in exact arithmetic.

    Exit codes: 2, bad input; 1, a claim is false with no erratum, or has one and is not; 3, a claim is vacuous or
    undecided; 0 otherwise.
    """


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except InputError as error:
        complain(error)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(check.INTERRUPTED)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries the flush again on its way out
        if not isinstance(error, BrokenPipeError):
            complain(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
        sys.exit(2)
