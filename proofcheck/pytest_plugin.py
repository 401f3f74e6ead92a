"""Claim files and manuscripts as pytest tests.

Pytest loads this module in every project of the environment, so it imports nothing more until a file is asked for.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from proofcheck.audit.entries import Entry
    from proofcheck.errors import InputError


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("proofcheck_files", "glob patterns of the claim files and manuscripts to check", type="args")
    parser.addini("proofcheck_effort", "how much to search, as `proofcheck check --effort`", default="1")
    parser.addini("proofcheck_input_root", "the folder under which a manuscript's \\input may read", default="")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ClaimFile | None:
    named = file_path.suffix.lower() in (".toml", ".tex") and parent.session.isinitpath(file_path)
    if named or any(file_path.match(pattern) for pattern in parent.config.getini("proofcheck_files")):
        return ClaimFile.from_parent(parent, path=file_path)
    return None


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        """A claim that cannot be read is a failing test, so that the others still run."""
        from proofcheck.audit.targets import select

        root = self.config.getini("proofcheck_input_root")
        selection = select([str(self.path)], input_root=self.config.rootpath / root if root else None)
        for entry in selection.entries:
            yield ClaimItem.from_parent(self, name=entry.id, entry=entry)
        for number, error in enumerate(selection.errors, 1):
            yield BadInput.from_parent(self, name=f"bad-input-{number}", error=error)


class ClaimItem(pytest.Item):
    """Passes just when `proofcheck check` would exit with 0. A false claim with an erratum is an expected failure."""

    def __init__(self, *, entry: Entry, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.entry = entry

    def runtest(self) -> None:
        from proofcheck.audit.results import exit_code
        from proofcheck.audit.runner import Options, check
        from proofcheck.report.terminal import audit_lines

        try:
            options = Options(effort=float(self.config.getini("proofcheck_effort")))
        except ValueError as error:
            pytest.fail(f"proofcheck_effort: {error}", pytrace=False)
        result = check([self.entry], options)[self.entry]
        self.user_properties.append(("verdict", str(result.judgement.verdict.value)))
        if exit_code([result]):
            pytest.fail("\n".join(line.plain for line in audit_lines([result])), pytrace=False)
        if result.judgement.verdict.is_false:
            pytest.xfail(self.entry.erratum or "needed only by a claim that has an erratum")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self.entry.place.line or 1) - 1, self.name


class BadInput(pytest.Item):
    def __init__(self, *, error: InputError, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.error = error

    def runtest(self) -> None:
        pytest.fail(str(self.error), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
