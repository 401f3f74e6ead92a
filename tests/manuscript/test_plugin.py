"""The pytest plugin, run by a pytest of its own."""

import os
import re
import subprocess
import sys

import pytest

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


def run(folder, *arguments, files=None):
    for name, text in (files or {"claims.toml": CLAIMS, "paper/main.tex": PAPER, "test_plain.py": PLAIN}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-v", "-p", "proofcheck.pytest_plugin", *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    output = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300).stdout
    outcomes = re.findall(r"^\S+?::(\S+)(?: <- \S+)? (PASSED|FAILED|XFAIL|SKIPPED)", output, re.MULTILINE)
    outcomes += [found[::-1] for found in re.findall(r"^\[gw\d\] \[.*?\] (\w+) \S+?::(\S+)", output, re.MULTILINE)]
    assert len(dict(outcomes)) == len(outcomes), output
    return dict(outcomes), output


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


def claim(name, statement="1 < 2"):
    return f"[{name}]\nclaim = '{statement}'"


PROJECT = {
    "pyproject.toml": """[tool.pytest.ini_options]
testpaths = ["tests"]
proofcheck_files = ["main.tex", "claims/**/*.toml", "inside.toml", "build/made.toml", "gone/*.toml", "pyproject.*"]
proofcheck_effort = 2
""",
    "tests/test_one.py": "def test_one(): pass",
    "tests/inside.toml": claim("inside"),
    "claims/top.toml": claim("top", "2 < 1"),
    "claims/a/b/deep.toml": claim("deep"),
    "build/made.toml": claim("made"),
    "env/pyvenv.cfg": "",
    "env/lib/inside.toml": claim("installed"),
    "paper/main.tex": "% proofcheck:\n\\[ 1 < 2 \\label{eq:one} \\]\n\\[ 2 < 1 \\label{eq:two} \\]",
}


@pytest.mark.parametrize("arguments", [(), ("-p", "xdist.plugin", "-n", "1")], ids=["alone", "xdist"])
def test_a_run_of_the_project_leaves_out_nothing_in_silence(tmp_path, arguments):
    outcomes, output = run(tmp_path, *arguments, files=PROJECT)
    assert outcomes == {
        **dict.fromkeys(["test_one", "inside", "deep", "made", "eq:one"], "PASSED"),
        **dict.fromkeys(["top", "bad-pattern-1", "bad-pattern-2"], "FAILED"),
        "unmarked-1": "SKIPPED",
    }
    assert "'gone/*.toml' matches no file" in output
    assert re.search(r"unmarked displays, not checked =*\neq:two at \S*main.tex:3", output)


@pytest.mark.parametrize(
    ("arguments", "names"),
    [(["tests"], {"test_one", "inside"}), (["--ignore=claims", "-k", "not test_one"], {"inside"})],
    ids=["paths", "ignore"],
)
def test_the_command_line_still_chooses(tmp_path, arguments, names):
    patterns = "proofcheck_files=inside.toml claims/*.toml"
    assert run(tmp_path, "-o", patterns, *arguments, files=PROJECT)[0].keys() == names


@pytest.mark.skipif(pytest.version_tuple < (9, 2), reason="needs native TOML values of several types")
@pytest.mark.parametrize(
    ("effort", "outcome"), [("3", "PASSED"), ("0.5", "PASSED"), ('"3"', "PASSED"), ("0", "FAILED")]
)
def test_the_effort_is_a_number_or_its_text(tmp_path, effort, outcome):
    table = f"[tool.pytest]\nproofcheck_files = ['a.toml']\nproofcheck_effort = {effort}"
    assert run(tmp_path, files={"pyproject.toml": table, "a.toml": claim("a")})[0] == {"a": outcome}
