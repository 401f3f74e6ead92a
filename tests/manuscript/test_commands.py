"""`check` and `init` on a manuscript."""

import json
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from proofcheck.cli.main import app

SAMPLE = Path(__file__).with_name("sample.tex")
DRAFT = r"""With probability at least $1 - \delta$,
\begin{equation}\label{eq:sum} \sum_{i=1}^K p_i \le g(\hat{x}) \end{equation}
% proofcheck-all: n in 1..
Also \[ n > 0 \] and \[ 1/2n < 1 \] and
% proofcheck:
\[ n \ge 1 \]
"""


def test_the_sample_gives_the_results_in_its_header():
    command = [Path(sys.executable).with_name("proofcheck"), "check", SAMPLE, "--json", "--effort=0.1", "--jobs=1"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    results = {result["id"]: result for result in json.loads(run.stdout)["results"]}
    assert run.returncode == 1
    assert [id for id, result in results.items() if result["verdict"] == "refuted"] == ["eq:coin", "eq:steps"]
    assert {results[id]["verdict"] for id in ("eq:mean", "eq:square", "eq:cells")} <= {"proved", "unrefuted"}
    assert [link["verdict"] == "refuted" for link in results["eq:steps"]["links"]] == [False, True]
    assert "eq:rate" not in results
    assert "eq:rate" in run.stdout


def test_init_says_what_each_display_needs_and_edits_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("draft.tex").write_text(DRAFT)
    run = CliRunner().invoke(app, ["init", "draft.tex"])
    first, second, third, closing = (block.splitlines() for block in run.stdout.split("\n\n"))
    assert first == [
        "draft.tex:2  eq:sum",
        "  % proofcheck: K in ...",
        "  % proofcheck: p in ...  # a vector",
        "  % proofcheck: g(...) := ...",
        "  % proofcheck: x_hat in ...",
        "  % proofcheck: with probability ...",
    ]
    assert second == ["draft.tex:4", "  % proofcheck:"]
    assert "`1/2*n` or as `1/(2*n)`" in third[1]
    assert closing[-1].startswith("1 of 4 displays are ready")
    assert run.exit_code == 0
    assert Path("draft.tex").read_text() == DRAFT
