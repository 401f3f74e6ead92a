"""Users' text is shown and never obeyed, and a printed command does what it says."""

import json
import os
import subprocess
import sys
import unicodedata

import pytest

from proofcheck import Claim

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs file names of any bytes")

NASTY = "\x1b[2J\x1b]0;x\x07\x9b1m\r\x08\x7f\u202e\u2066\u200f\u2028\nproved"
STRAY = "\udce9"
MODULE = f"""
from proofcheck import Claim
text = {NASTY + STRAY + chr(0xD800)!r}
prose = dict(title=text, note=text, source=text)
top = Claim("top" + text, given=["n in 1..3", "c := 2"], claim="n < c", erratum=text, **prose)
Claim("step" + text, step_of=top, claim="n < 3", **prose)
Claim("fix" + text, repairs=top, claim="1 < 2", **prose)
Claim("on" + text, uses=top, claim="1 < 2", **prose)
"""
NAME = f"f{NASTY}{STRAY}"
PAPER = "% proofcheck:\n\\[ 2 < 1 \\label{a\x1b[2J\u202e} \\]\n\\[ x < 1 \\label{b\x1b[2J\u202e} \\]\n"
FILES = {
    f"{NAME}.py": MODULE,
    f"{NAME}.tex": PAPER + "% proofcheck:\n\\[ 3 < 1 \\]",
    "bad.toml": f"[{json.dumps(NASTY)}]\nclaim = {json.dumps('1 < ' + NASTY)}\n[b]\n{json.dumps(NASTY)} = 1",
    "bad.py": f"raise ValueError({NASTY + STRAY!r})",
}


def is_safe(text):
    unsafe = {c for c in text if unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl")}
    return unsafe <= {"\n"}


@pytest.mark.parametrize("form", [(), ("--json",)], ids=["text", "json"])
@pytest.mark.parametrize(
    "arguments",
    [
        *((command, f"{NAME}.{suffix}") for command in ("check", "list", "show", "latex") for suffix in ("py", "tex")),
        ("eval", f"{NAME}.py", "--at=n=1"),
        ("eval", f"{NAME}.py", "--at=n=1..2", "--format=csv"),
        ("tighten", f"{NAME}.py::top{NASTY}{STRAY}\ud800", "--constant=c", "--timeout=1e-9"),
        ("check", "bad.toml", "bad.py", f"{NAME}.toml", NAME),
        ("check", "--claim", NAME),
        ("check", "--claim", "1 < 2", "--at", f"{NAME}=1"),
        ("check", f"--{NAME}"),
        ("verify", NAME, NAME),
        ("verify", f"{NAME}.py"),
    ],
    ids=lambda arguments: ascii(" ".join(arguments).replace(NAME, "")[:30]),
)
def test_nothing_reaches_the_terminal_but_text(cli, arguments, form):
    run = cli(*arguments, *form, files=FILES)
    assert run.code < 4
    assert is_safe(run.out + run.err)
    assert (run.out + run.err).count("\nproved") <= 2 * (arguments == ("check", f"{NAME}.py"))
    if form:
        assert json.dumps(json.loads(run.out), ensure_ascii=False).encode()


def test_init_and_verify(cli):
    assert is_safe(out := cli("init", f"{NAME}.tex", files=FILES).out)
    assert "b\\x1b[2J" in out
    cli("check", f"{NAME}.py", "--certificate", "c.json")
    run = cli("verify", "c.json")
    assert (run.code, is_safe(run.out), "\nproved" in run.out) == (0, True, False)


@pytest.mark.parametrize("suffix", [".md", ".tex", ".html"])
def test_nothing_reaches_a_report_but_text(cli, tmp_path, suffix):
    run = cli("report", *FILES, "--out", out := f"{NAME}.out{suffix}", files=FILES)
    assert (run.code, is_safe(run.out + run.err)) == (2, True)
    assert is_safe((tmp_path / out).read_bytes().decode())


def test_honest_text_is_left_alone(cli):
    title = "Hölder ≤ 数 می\u200cخواهم"
    assert title in cli("list", "f.toml", files={"f.toml": f"[a]\ntitle = '{title}'\nclaim = '1 < 2'"}).out


def printed_commands(report):
    """As a shell would split them."""
    for line in report.splitlines():
        if line.startswith(("  reproduce ", "  constants ")):
            words = subprocess.run(["bash", "-c", f"printf '%s\\0' {line[13:]}"], capture_output=True, check=True)
            yield [os.fsdecode(word) for word in words.stdout.split(b"\0")[1:-1]]


FALSE = "% proofcheck: n in 1..3\n\\[ 2n < 5 \\label{it's} \\]\n"


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        (["paper/main.tex", "--input-root", "."], {"paper/main.tex": "\\input{../shared}", "shared.tex": FALSE}),
        (["./-dash.tex"], {"-dash.tex": FALSE}),
        ([f"{NAME}  $x.tex"], {f"{NAME}  $x.tex": FALSE}),
        (["--given", "x in [-3, 3]", "--claim", "-x < 2", "--at", "x=-5/2"], {}),
    ],
    ids=["input-root", "dash", "odd-name", "inline"],
)
def test_the_printed_commands_work(cli, tmp_path, arguments, files):
    (tmp_path / "paper").mkdir()
    reproduce, constants = printed_commands(cli("check", *arguments, files=files).out)
    assert cli(*reproduce, "--json").results[0]["true"] is False
    assert cli(*constants, "--json", "--timeout=1e-9").results[0]["constant"]


def test_a_report_gives_the_same_command(cli, tmp_path):
    cli("report", "f.tex", "--input-root", tmp_path, "--out", "r.md", files={"f.tex": FALSE})
    assert f"--input-root {tmp_path} --at n=3" in (tmp_path / "r.md").read_text()


def test_a_claim_made_in_python_is_reproduced_from_its_text(cli):
    report = str(Claim("mine", given="n in 1..3", claim="n < 3").check())
    assert cli(*next(printed_commands(report)), "--json").results[0]["true"] is False
