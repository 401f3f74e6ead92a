"""`proofcheck report`."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proofcheck.cli import options as o
from proofcheck.cli.check import judged
from proofcheck.cli.console import show, tracked
from proofcheck.cli.files import check_writable, write_file
from proofcheck.errors import InputError, Place

if TYPE_CHECKING:
    from proofcheck.audit.entries import Entry
    from proofcheck.audit.results import Result
    from proofcheck.audit.runner import Options
    from proofcheck.report.curves import Curve

_HTML_PACKAGES = ("jinja2", "latex2mathml", "matplotlib")


def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .html page, a .tex erratum or a .md file.")],
    targets: o.Targets = None,
    given: o.Given = None,
    claim: o.Statement = None,
    effort: o.Effort = 1,
    seed: o.Seed = 0,
    jobs: o.Jobs = None,
    timeout: o.Timeout = None,
    scheduler: o.Scheduler = None,
    input_root: o.InputRoot = None,
) -> None:
    """Judge claims and write a report. The exit code is that of `check`."""
    from proofcheck.audit.entries import with_grounds
    from proofcheck.audit.results import exit_code
    from proofcheck.report.erratum import erratum_report
    from proofcheck.report.markdown import markdown_report
    from proofcheck.report.outline import Outline

    kind = _format(out)
    options = o.run_options(effort, seed, jobs, timeout, scheduler)
    selection = o.selected(targets, given, claim, input_root)
    entries = list(dict.fromkeys([*selection.whole(), *with_grounds(selection.entries)]))
    _check_target(out, [*(entry.place.file for entry in entries), *(name.partition("::")[0] for name in targets or [])])
    finished = judged(selection.entries, options)
    if len(finished) < len(entries):
        raise KeyboardInterrupt
    results = [finished[entry] for entry in entries]
    outline = Outline(results)
    title = ", ".join(targets or []) or ("A claim" if claim else "The bundled claims")
    provenance = f"Checked by proofcheck {version('proofcheck')} at effort {effort:g} with seed {seed}."
    if selection.unchecked:
        displays = ", ".join(f"{label or 'a display'} at {place}" for label, place in selection.unchecked)
        provenance += f" Not marked, and so not checked: {displays}."
    if kind == ".html":
        from proofcheck.report.html import html_report

        write_file(out, html_report(outline, title, provenance, _curves(results, options)))
    else:
        write_file(out, (erratum_report if kind == ".tex" else markdown_report)(outline, title, provenance))
    show([f"{outline.totals} Wrote {out}."])
    raise typer.Exit(exit_code(finished[entry] for entry in selection.entries))


def _format(out: Path) -> str:
    if (kind := out.suffix.lower()) not in (".html", ".tex", ".md"):
        raise InputError("the name of a report ends in .html, .tex or .md", Place(str(out)))
    if kind == ".html" and (missing := [name for name in _HTML_PACKAGES if find_spec(name) is None]):
        hint = "install the extra: pip install 'proofcheck[report]'; .tex and .md need nothing more"
        raise InputError(f"an HTML report needs {', '.join(missing)}", None, hint)
    return kind


def _check_target(out: Path, inputs: Sequence[str]) -> None:
    """A manuscript and an erratum have the same suffix, and one must never replace the other."""
    check_writable(out)
    if out.is_file() and any(Path(name).is_file() and out.samefile(name) for name in set(inputs)):
        raise InputError("the report would replace one of its own inputs", Place(str(out)), "choose another name")


def _curves(results: Sequence[Result], options: Options) -> dict[Entry, Curve]:
    """A plot that cannot be computed in time is left out."""
    from proofcheck.audit.runner import failure
    from proofcheck.report.curves import curve, subject

    subjects = {result.entry: found for result in results if (found := subject(result))}
    with options.workers(len(subjects)) as submit:
        futures = {entry: submit(curve, found) for entry, found in subjects.items()}
        done = [entry for entry in tracked(futures, len(futures), "plotting") if not failure(futures[entry], options)]
    return {entry: found for entry in done if (found := futures[entry].result())}
