import codecs
import json
import os
import shlex

import pytest

COIN = '''[coin]
title = "A coin [bold]tail[/bold]"
given = """
n in 1..
q in (0, 1)
t in (0, oo)
S ~ Binomial(n, q)
bound := exp(-3*n*t^2)
"""
claim = "P(S/n - q >= t) <= bound"
'''
FILES = {"coin.toml": COIN}


def test_a_refutation_gives_the_command_that_reproduces_it(cli):
    report = cli("check", "coin.toml", files=FILES)
    assert report.code == 1
    assert all(word in report.out for word in ("witness", "left", "right", "margin", "[bold]tail", "tighten"))
    command = next(line for line in report.out.splitlines() if "reproduce" in line)
    assert cli(*shlex.split(command)[2:], "--json").results[0]["true"] is False


@pytest.mark.parametrize(
    ("claim", "extra", "code"),
    [
        ("1 < 2", "", 0),
        ("2 < 1", "", 1),
        ("1/0 < 1", "", 1),
        ("2 < 1", "erratum = 'x'", 0),
        ("1 < 2", "erratum = 'x'", 1),
        ("1 < 2", "given = '1 > 2'", 3),
        ("1 <", "", 2),
    ],
)
def test_exit_codes(cli, claim, extra, code):
    assert cli("check", "f.toml", files={"f.toml": f"[c]\nclaim = '{claim}'\n{extra}"}).code == code


def test_results_do_not_depend_on_the_number_of_jobs(cli):
    files = {"f.toml": COIN + COIN.replace("[coin]", "[other]").replace("-3*", "-4*")}
    one, two = (cli("check", "f.toml", "--json", "--jobs", jobs, files=files).out for jobs in (1, 2))
    assert one == two


def test_at_adds_hypotheses_and_lifts_an_erratum(cli):
    files = {"f.toml": "[c]\ngiven = 'n in 1..'\nclaim = 'n < 5'\nerratum = 'fails at 5'"}
    run = cli("check", "f.toml", "--at", "n=1..4", "--json", files=files)
    assert (run.code, run.results[0]["verdict"], run.results[0]["restricted_to"]) == (0, "proved", {"n": "1..4"})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("check coin.toml --at n=0", "outside its range"),
        ("check coin.toml --at n=0..3", "outside its range"),
        ("check coin.toml --at 'q=ln(2)'", "rational"),
        ("check coin.toml --at m=1", "not a parameter"),
        ("check coin.toml --at n", "NAME=VALUE"),
        ("check coin.toml --effort 0", "effort"),
        ("check coin.toml::coins", "did you mean `coin`"),
        ("check missing.toml", "cannot read"),
        ("check robustness.lemma", "no claim has the id"),
        ("check --given 'x in R'", "needs a --claim"),
        ("check coin.toml --certificate nowhere/c.json", "folder does not exist"),
        ("eval coin.toml --at n=3", "--at q=... --at t=..."),
        ("eval coin.toml --part bond", "did you mean `bound`"),
        ("latex", "name a claim"),
    ],
)
def test_bad_usage(cli, arguments, words):
    run = cli(*shlex.split(arguments), files=FILES)
    assert (run.code, run.out) == (2, "")
    assert words in run.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (COIN.replace("n*t^2", "n t^2"), "f.toml:8: unexpected `t`\n    bound := exp(-3*n t^2)\n" + " " * 22 + "^\n"),
        (COIN.replace("<= bound", "<= bund"), "f.toml:10: `bund` is not declared"),
        (COIN.replace("title", "tittle"), "f.toml:2: unknown key `tittle`"),
        (COIN.replace('"P(S/n - q >= t) <= bound"', "“1 < 2”"), "curly quotes"),
        ("[c]\ngiven = [\n 'x in R',\n 'y in',\n]\nclaim = 'x < y'", "f.toml:4:"),
        ("[c]\nclaim = 3", "must be a string"),
        ("[c]\nclaim = '1 < 2'\ntry = [{x = 0.5}]", "not exact"),
        ("claim = '1 < 2'", "not inside a table"),
        ("[s]\ngiven = 'x in R'", "no claims"),
        ("", "no claims"),
        ("a = " + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_files(cli, text, words):
    run = cli("check", "f.toml", files={"f.toml": text})
    assert run.code == 2
    assert words in run.err


def test_one_bad_claim_does_not_cost_the_others(cli):
    run = cli("check", "f.toml", "--json", files={"f.toml": "[bad]\nclaim = '1 <'\n[good]\nclaim = '1 < 2'"})
    assert (run.code, [result["id"] for result in run.results]) == (2, ["good"])
    assert json.loads(run.out)["errors"][0]["line"] == "2"


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + COIN.replace("\n", "\r\n").encode(),
        COIN.encode("utf-16"),
        codecs.BOM_UTF16_BE + COIN.encode("utf-16-be"),
        COIN.replace(" ", "\u00a0").encode(),
        COIN.replace(" ", "\t").encode(),
        b"# caf\xe9\n" + COIN.replace(">=", "≥").replace("<=", "≤").replace("*", "·").replace("^2", "²").encode(),
    ],
    ids=["bom-crlf", "utf-16", "utf-16-be", "no-break", "tabs", "latin-1-and-unicode"],
)
def test_files_as_people_save_them(cli, saved):
    clean, other = (cli("list", "f.toml", "--json", files={"f.toml": data}).results[0] for data in (COIN, saved))
    assert (other["given"], other["statement"]) == (clean["given"], clean["statement"])


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"[a]\nclaim = '2 \xd7 3 == 6'", "f.toml:2: the byte 0xD7 is not UTF-8"),
        (b"[a]\ngiven = '\xb5 in R'\nclaim = '1 < 2'", "f.toml:2: the byte 0xB5 is not UTF-8"),
        (b"[caf\xe9]\nclaim = '1 < 2'", "f.toml:1: the byte 0xE9 is not UTF-8"),
        (b"['caf\xe9']\nclaim = '1 < 2'", "f.toml:1: the byte 0xE9 is not UTF-8"),
        (COIN.encode("utf-16-le"), "neither UTF-8 text nor UTF-16 with a byte-order mark"),
        (COIN.encode("utf-32"), "save the file as UTF-8"),
        (COIN.encode("utf-16")[:-1], "not valid UTF-16"),
    ],
    ids=["claim", "given", "id", "quoted-id", "utf-16-without-mark", "utf-32", "cut-short"],
)
def test_an_encoding_is_never_guessed(cli, saved, message):
    run = cli("check", "f.toml", files={"f.toml": saved})
    assert run.code == 2
    assert message in run.err


def test_a_stray_byte_in_prose_is_harmless(cli):
    saved = b"[a]\ntitle = 'H\xf6lder'\ngiven = 'x in R # \xb5'\nclaim = 'x <= x + 1'"
    assert cli("list", "f.toml", "--json", files={"f.toml": saved}).results[0]["title"] == "H\ufffdlder"


def test_a_python_file_is_a_target_even_if_it_is_called_lemmas(cli):
    module = (
        "from proofcheck import Claim\nprint('noise')\nClaim('s', given='k in 1..3')\n"
        "Claim('a', setting='s', claim='k <= 3', uses=['robustness.eq12'])\n"
    )
    run = cli("check", "lemmas.py", "--json", files={"lemmas.py": module})
    assert [(result["id"], result["verdict"]) for result in run.results] == [("a", "proved")]
    assert (
        "bad.py:1: importing the file raised ZeroDivisionError" in cli("check", "bad.py", files={"bad.py": "1/0"}).err
    )


def test_an_id_is_matched_by_whole_parts(cli):
    ids = [result["id"] for result in cli("list", "robustness.lemma1", "--json").results]
    assert ids[0] == "robustness.lemma1"
    assert all(name.startswith("robustness.lemma1.") for name in ids[1:])


def test_eval_gives_fractions_and_digits(cli):
    [result] = cli(
        "eval", "coin.toml", "--at=n=2", "--at=q=1/2", "--at=t=1/2", "--digits=5", "--json", files=FILES
    ).results
    assert result["sides"] == [{"exact": "1/4", "decimal": "0.25"}, {"exact": None, "decimal": "0.22313"}]
    assert result["true"] is False


def test_a_part_needs_only_its_own_names(cli):
    [result] = cli("eval", "coin.toml", "--part=bound", "--at=n=1", "--at=t=sqrt(ln(2))", "--json", files=FILES).results
    assert result["sides"][0]["exact"] == "1/8"


def test_tables(cli):
    point = ("coin.toml", "--at=n=1..2", "--at=q=1/2", "--at=t=1/2", "--digits=3")
    assert cli("eval", *point, "--format=csv", files=FILES).out.splitlines() == [
        "n,left,right,ratio,holds,left exact,right exact",
        "1,0.5,0.472,1.0585000,false,1/2,",
        "2,0.25,0.223,1.1204223,false,1/4,",
    ]
    assert r"$2$ & $0.25$ & $0.223$" in cli("eval", *point, "--format=latex").out


def test_show_draws_the_proof(cli):
    text = "[a]\nclaim = '1 < 2'\n[b]\nstep_of = 'a'\nclaim = '2 < 1'"
    out = cli("show", "f.toml::a", files={"f.toml": text}).out
    assert "stands, but its proof rests on a false step: b" in out
    assert "└─ b refuted" in out


@pytest.mark.parametrize(
    "arguments",
    [
        "check bad.toml",
        "check missing.toml",
        "check --claim '1 <'",
        "check --claim '1 < 2' --effort 0",
        "check --claim '1 < 2' --certificate bad.toml",
        "check --nonsense",
        *(f"{command} bad.toml" for command in ("list", "show", "eval", "latex", "tighten", "verify")),
        "verify",
        "bound rademacher missing.csv",
    ],
)
def test_json_is_a_document_even_if_nothing_could_be_read(cli, arguments):
    run = cli(*shlex.split(arguments), "--json", files={"bad.toml": "[a]\nclaim = '1 <'"})
    document = json.loads(run.out)
    assert (run.code, document["format"], document["results"]) == (2, 1, [])
    assert document["errors"][0]["message"] in run.err
    assert document.get("verified") is (False if arguments.startswith("verify") else None)


@pytest.mark.parametrize("arguments", ["verify", "init", "report", "bound robustness", "bound plot-rademacher"])
def test_a_missing_argument_is_named(cli, arguments):
    run = cli(*arguments.split())
    assert (run.code, "error: Missing" in run.err, f"Usage: proofcheck {arguments}" in run.err) == (2, True, True)


@pytest.mark.parametrize("arguments", [(), ("bound",)])
def test_no_command_gives_the_help(cli, arguments):
    run = cli(*arguments)
    assert (run.code, "\nCommands:\n" in run.err) == (2, True)


def test_errors_come_in_the_order_of_the_file(cli):
    tables = [f"[t{k}]\ngiven = 'x{k} in'\n" + "claim = '1 < 2'\n" * (k % 3 == 1) for k in range(12)]
    text = "[first]\nsetting = 't9'\nclaim = '1 < 2'\n" + "".join(tables)
    lines = [
        int(error["line"])
        for error in json.loads(cli("check", "f.toml", "--json", files={"f.toml": text}).out)["errors"]
    ]
    assert (len(lines), lines) == (12, sorted(lines))


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.html"])
def test_a_report_holds_what_could_be_read_and_lists_the_rest(cli, tmp_path, name):
    paper = "% proofcheck:\n\\[ 2 < 1 \\label{good} \\]\n% proofcheck:\n\\[ y < 1 \\label{bad} \\]"
    run = cli("report", "paper.tex", "--out", name, files={"paper.tex": paper})
    assert (run.code, run.out) == (2, f"1 claim: 1 refuted. 1 more could not be read. Wrote {name}.\n")
    text = (tmp_path / name).read_text()
    assert "good" in text
    assert "is not declared" in text.partition("Could not be read, and so not checked")[2]
    assert "paper.tex:4" in run.err
    assert cli("report", "missing.tex", "--out", name).code == 2
    assert (tmp_path / name).read_text() == text


def test_errors_come_in_the_order_of_the_file_under_any_hash_seed(spawn, tmp_path):
    tables = [f"[t{k}]\nclaim = 'x{k} + y + z <= 1'\n" for k in range(4)]
    point = ", ".join(f"{name} = '1'" for name in "pqrstuvw")
    (tmp_path / "f.toml").write_text("".join(tables) + f"[u]\nclaim = '1 < 2'\ntry = [{{{point}}}]")
    runs = [spawn("check", "f.toml", "--json", env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12"]
    for run in runs:
        errors = json.loads(run.communicate()[0])["errors"]
        assert [error["message"].split("`")[1] for error in errors] == ["x0", "x1", "x2", "x3", "p"]
