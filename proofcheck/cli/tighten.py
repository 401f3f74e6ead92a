"""`proofcheck tighten`."""

from __future__ import annotations

from typing import Annotated

import typer

from proofcheck.cli import options as o
from proofcheck.cli.console import show, show_json, tracked


def tighten(
    targets: o.Targets = None,
    given: o.Given = None,
    claim: o.Statement = None,
    constant: Annotated[str | None, typer.Option(metavar="NAME", help="A definition such as c := 2.")] = None,
    at: o.At = None,
    as_json: o.AsJson = False,
    effort: o.Effort = 1,
    seed: o.Seed = 0,
    jobs: o.Jobs = None,
    timeout: o.Timeout = None,
    input_root: o.InputRoot = None,
) -> None:
    """Find how far a constant can move. Without --constant, probe every number in the claim."""
    from proofcheck.audit import tighten as engine
    from proofcheck.audit.constants import literal_constants, named_constant
    from proofcheck.audit.restriction import assignments, restricted, shared_out
    from proofcheck.audit.runner import failure
    from proofcheck.report import tightening as report
    from proofcheck.report.document import document

    options = o.run_options(effort, seed, jobs, timeout or 5 * o.DEFAULT_TIMEOUT * max(effort, 1))
    entries = o.selected(targets, given, claim, input_root, alone=True).whole()
    entries = [entry for entry in entries if constant in entry.problem.scope.declared] or entries
    entries = list(map(restricted, entries, shared_out(entries, assignments(at or []))))
    work = [
        (entry, engine.Request(each, effort, seed, rough=constant is None))
        for entry in entries
        for each in ([named_constant(entry.problem, constant)] if constant else literal_constants(entry.problem))
    ]
    found = []
    with options.workers(len(work)) as submit:
        futures = [(entry, request, submit(engine.tighten, request)) for entry, request in work]
        for entry, request, future in tracked(futures, len(futures), "tightening"):
            reason = failure(future, options)
            found.append((entry, engine.Tightening(request.constant, reason=reason) if reason else future.result()))
    if as_json:
        show_json(document(report.tightening_json(entry.id, each) for entry, each in found))
    for entry in entries if not as_json else ():
        own = [each for other, each in found if other is entry]
        show(report.named_lines(entry.id, own[0]) if constant else report.literal_lines(entry.id, own))
    raise typer.Exit(3 if any(not each.refuted_at and not each.not_refuted_at for _, each in found) else 0)
