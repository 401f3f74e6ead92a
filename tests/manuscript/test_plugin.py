"""The pytest plugin, run by a pytest of its own."""

import os
import re
import subprocess
import sys

CLAIMS = """
[true]
claim = "1 < 2"
[false]
given = "n in 1..3"
claim = "n^2 < 9"
[known]
claim = "2 < 1"
erratum = "misprinted"
[mended]
claim = "2 > 1"
erratum = "misprinted"
[empty]
given = ["n in 1..3", "n > 3"]
claim = "n > 0"
"""
PAPER = "% proofcheck:\n\\[ 1 < 2 \\label{eq:one} \\]\n% proofcheck:\n\\[ 1/2e < 1 \\]"
PLAIN = """
import sys

def test_nothing_was_loaded():
    assert [name for name in sys.modules if name.startswith(("proofcheck.", "sympy"))] == ["proofcheck.pytest_plugin"]
"""


def run(folder, *arguments):
    (folder / "paper").mkdir()
    for name, text in {"claims.toml": CLAIMS, "paper/main.tex": PAPER, "test_plain.py": PLAIN}.items():
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-v", "-p", "proofcheck.pytest_plugin", *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    output = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300).stdout
    return dict(re.findall(r"^\S+?::(\S+) (PASSED|FAILED|XFAIL)", output, re.MULTILINE)), output


def test_a_project_that_does_not_ask_gets_nothing_and_loads_nothing(tmp_path):
    assert run(tmp_path)[0] == {"test_nothing_was_loaded": "PASSED"}


def test_each_claim_is_a_test_if_its_file_is_named_or_matches_a_pattern(tmp_path):
    outcomes, output = run(tmp_path, "-o", "proofcheck_files=*.tex", "claims.toml", "paper")
    assert outcomes == {
        "true": "PASSED",
        "false": "FAILED",
        "known": "XFAIL",
        "mended": "FAILED",
        "empty": "FAILED",
        "eq:one": "PASSED",
        "bad-input-1": "FAILED",
    }
    assert "n = 3" in output
    assert "can be read as" in output
