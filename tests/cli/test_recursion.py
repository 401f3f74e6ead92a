"""The deepest formulas work by every way in, and the user's recursion limit stays the user's."""

import json
import os
import subprocess
import sys
import threading

from proofcheck import limits

DEPTH = limits.NESTING - 10
DEEP = "abs(" * (DEPTH // 2) + "k" + ")" * (DEPTH // 2) + " < 2"  # a call is two levels
LONG = " + ".join(["k"] * DEPTH) + " > 0"
CLAIMS = (
    f"[deep]\ngiven = 'k in 1..2'\nclaim = '{DEEP}'\nerratum = 'at 2'\n[long]\ngiven = 'k in 1..2'\nclaim = '{LONG}'"
)
PROGRAM = f"""
import pickle, sys, threading
sys.setrecursionlimit(700)
import proofcheck.pytest_plugin, proofcheck.cli.main, sympy
from proofcheck import Claim, InputError, load

def use(claim):
    result, statement = claim.check(), claim.statement
    assert claim.evaluate({{"k": 1}}) and claim.latex() and claim._repr_markdown_()
    assert str(result) and result.to_json() and result._repr_markdown_()
    assert str(statement) and sympy.latex(statement) and statement.free_symbols and statement.doit() is not None
    assert not statement.subs("k", 1).free_symbols
    print(result.verdict)

use(Claim("deep", given="k in 1..2", claim={DEEP!r}))
thread = threading.Thread(target=use, args=[load("f.toml")["long"]])
thread.start()
thread.join()
try:
    Claim("bad", claim="1 <")
except InputError as error:
    print(error.place.file)
bounds = pickle.loads(pickle.dumps(proofcheck.rademacher_bounds))
assert bounds([[0], [1]], delta="0 + " * {DEPTH} + "1/2")
print(sys.getrecursionlimit())
"""
CONFTEST = """
import sys
def pytest_unconfigure():
    print("limit", sys.getrecursionlimit())
"""


def python(folder, *arguments):
    (folder / "f.toml").write_text(CLAIMS)
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)


def test_the_python_interface(tmp_path):
    run = python(tmp_path, "-c", PROGRAM)
    assert run.stdout.splitlines() == ["refuted", "proved", "<string>:20 (bad)", "700"], run.stderr[-2000:]


def test_the_plugin(tmp_path):
    (tmp_path / "conftest.py").write_text(CONFTEST)
    out = python(tmp_path, "-m", "pytest", "-p", "proofcheck.pytest_plugin", "f.toml").stdout
    assert ("1 passed, 1 xfailed" in out, "limit 1000\n" in out) == (True, True)


def test_the_command_its_workers_and_a_module_that_recurses_for_ever(tmp_path):
    (tmp_path / "runaway.py").write_text("def f(x):\n    return sorted([x], key=f)\nf(0)")
    run = python(tmp_path, "-m", "proofcheck", "check", "f.toml", "runaway.py", "--json")
    assert [result["verdict"] for result in json.loads(run.stdout)["results"]] == ["refuted", "proved"]
    assert (run.returncode, "RecursionError" in run.stderr) == (2, True)


def test_the_limit_stays_raised_until_the_last_thread_leaves():
    entered, leave = threading.Event(), threading.Event()

    @limits.deep_recursion()
    def stay():
        entered.set()
        leave.wait()

    with limits.deep_recursion(False):
        usual = sys.getrecursionlimit()
        with limits.deep_recursion():
            (other := threading.Thread(target=stay)).start()
            entered.wait()
        meanwhile = sys.getrecursionlimit()
        leave.set()
        other.join()
        assert usual == sys.getrecursionlimit() < meanwhile
