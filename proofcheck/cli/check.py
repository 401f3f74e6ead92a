"""`proofcheck check`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proofcheck.cli import options as o
from proofcheck.cli.console import complain, show, show_json, tracked
from proofcheck.cli.files import check_writable, write_file

if TYPE_CHECKING:
    from proofcheck.audit.entries import Entry
    from proofcheck.audit.results import Result
    from proofcheck.audit.runner import Options
    from proofcheck.audit.targets import Selection

INTERRUPTED = 130


def check(
    targets: o.Targets = None,
    given: o.Given = None,
    claim: o.Statement = None,
    at: o.At = None,
    as_json: o.AsJson = False,
    certificate: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the proofs and witnesses.")] = None,
    effort: o.Effort = 1,
    seed: o.Seed = 0,
    jobs: o.Jobs = None,
    timeout: o.Timeout = None,
    scheduler: o.Scheduler = None,
    input_root: o.InputRoot = None,
) -> None:
    """Judge claims: all bundled ones, if none is named."""
    from proofcheck.audit.restriction import assignments, restricted, shared_out
    from proofcheck.audit.results import exit_code

    options = o.run_options(effort, seed, jobs, timeout, scheduler)
    selection = o.selected(targets, given, claim, input_root)
    entries = list(map(restricted, selection.entries, shared_out(selection.entries, assignments(at or []))))
    if certificate:
        check_writable(certificate)
    finished = judged(entries, options)
    results = [finished[entry] for entry in entries if entry in finished]
    interrupted = len(results) < len(entries)
    try:
        if certificate and results and not interrupted:
            _write_certificate(certificate, results)  # first, since the reader of the report may close the pipe
    finally:
        _print(results, selection, as_json=as_json, interrupted=interrupted)
    for error in selection.errors:
        complain(error)
    if interrupted:
        complain(f"interrupted after {len(results)} of {len(entries)} claims")
        raise typer.Exit(INTERRUPTED)
    raise typer.Exit(2 if selection.errors else exit_code(results))


def _print(results: Sequence[Result], selection: Selection, *, as_json: bool, interrupted: bool) -> None:
    from proofcheck.report.document import document, result_json
    from proofcheck.report.terminal import audit_lines

    if as_json and selection.entries:
        show_json(document(map(result_json, results), selection) | ({"interrupted": True} if interrupted else {}))
    elif results:
        show(audit_lines(results, selection.unchecked))


def judged(entries: Sequence[Entry], options: Options) -> dict[Entry, Result]:
    """The results of the claims and their grounds, with a progress bar. After Ctrl-C, those that were finished."""
    from contextlib import closing, suppress

    from proofcheck.audit.entries import with_grounds
    from proofcheck.audit.runner import run

    finished = {}
    with suppress(KeyboardInterrupt), closing(run(entries, options)) as results:
        for result in tracked(results, len(with_grounds(entries)), "checking"):
            finished[result.entry] = result
    return finished


def _write_certificate(path: Path, results: Sequence[Result]) -> None:
    from proofcheck.kernel.certificate import certificate

    items = [(r.entry.id, r.entry.problem, r.judgement, dict(r.entry.restricted_to)) for r in results]
    write_file(path, json.dumps(certificate(items), indent=1) + "\n")
