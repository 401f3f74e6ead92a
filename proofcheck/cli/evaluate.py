"""`proofcheck eval`."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from proofcheck import limits
from proofcheck.cli import options as o
from proofcheck.cli.console import show, show_json, tracked

if TYPE_CHECKING:
    from proofcheck.audit.evaluation import Reading, Request
    from proofcheck.audit.runner import Options


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    LATEX = "latex"


def evaluate(
    targets: o.Targets = None,
    given: o.Given = None,
    claim: o.Statement = None,
    at: o.At = None,
    part: o.Part = None,
    digits: Annotated[int, typer.Option(min=1, max=limits.DIGITS, help="Correct significant digits.")] = 30,
    form: Annotated[Format, typer.Option("--format", help="How to print a table.")] = Format.TEXT,
    as_json: o.AsJson = False,
    jobs: o.Jobs = None,
    timeout: o.Timeout = None,
    scheduler: o.Scheduler = None,
    input_root: o.InputRoot = None,
) -> None:
    """Give each side at one point, or a table over ranges such as --at n=1..20."""
    from proofcheck.audit.evaluation import requests
    from proofcheck.audit.restriction import assignments, shared_out
    from proofcheck.language.nodes import Compare
    from proofcheck.language.text import to_text
    from proofcheck.report import table
    from proofcheck.report.document import document, reading_json

    options = o.run_options(jobs=jobs, timeout=timeout, scheduler=scheduler)
    entries = o.selected(targets, given, claim, input_root, alone=True).whole()
    texts = assignments(at or [])
    shares = shared_out(entries, texts) if entries[1:] else [texts]
    plans = [requests(entry.problem, share, part, digits) for entry, share in zip(entries, shares, strict=True)]
    everything: list[tuple[str, Reading]] = []
    for entry, (varying, planned) in zip(entries, plans, strict=True):
        readings = _readings(planned, options)
        everything += [(entry.id, reading) for reading in readings]
        if as_json:
            continue
        if varying or form is not Format.TEXT:
            layout = {Format.TEXT: table.table_text, Format.CSV: table.table_csv, Format.LATEX: table.table_latex}[form]
            show([layout(varying, readings)])
        else:
            node = planned[0].part or entry.problem.statement
            labels = [to_text(side) for side in (node.sides if isinstance(node, Compare) else [node])]
            show([table.point_text(entry.id, labels, readings[0])])
    if as_json:
        show_json(document(reading_json(*pair) for pair in everything))
    if any(reading.undefined for _, reading in everything):
        raise typer.Exit(1)
    raise typer.Exit(3 if any(r.seen.true is None and r.seen.cause for _, r in everything) else 0)


def _readings(planned: list[Request], options: Options) -> list[Reading]:
    from proofcheck.audit.evaluation import read, unread
    from proofcheck.audit.runner import failure
    from proofcheck.audit.sharing import shared

    readings = []
    parts = (options.jobs or 1) if len(planned) == 1 else 1
    with options.workers(max(parts, len(planned))) as whole:
        submit = shared(whole, parts)
        futures = [(request, submit(read, request)) for request in planned]
        for request, future in tracked(futures, len(futures), "evaluating"):
            readings.append(unread(request, reason) if (reason := failure(future, options)) else future.result())
    return readings
