"""A claim given as an object is that claim, and each Python target is read on its own."""

import os
import sys

import pytest

from proofcheck import Claim, InputError, load

IMPORT = "from proofcheck import Claim, load\n"


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(IMPORT * name.endswith(".py") + text)
        os.utime(path, (0, 0))
        return path

    return written


def verdicts(*targets):
    return {name: claim.check().verdict for name, claim in load(*targets).items()}


def test_a_later_claim_with_the_same_id_replaces_no_object():
    def family(top):
        middle = Claim("middle", setting=Claim("base", given=f"n in 1..{top}"))
        theorem = Claim("theorem", setting=middle, claim="n <= 3")
        return theorem, Claim("step", step_of=theorem, claim="n <= 4")

    results = [theorem.check() for theorem, _ in [family(5), family(3)]]
    assert [(result.verdict, result.rests_on) for result in results] == [("refuted", ["step"]), ("proved", [])]


def test_two_claims_under_one_id_are_refused():
    with pytest.raises(InputError, match="two different claims have the id `lemma`"):
        Claim("both", uses=[Claim("lemma", claim="2 < 1"), Claim("lemma", claim="1 < 2")], claim="1 < 2").check()


def test_a_loaded_claim_keeps_its_lines_and_its_steps(write):
    text = '[a]\ngiven = "e in {0, 3}"\nclaim = "e >= 0"\n[b]\nstep_of = "a"\nclaim = "e >= 1"\n'
    loaded = load(path := write("l.toml", text))["a"]
    assert Claim("late", step_of=loaded, claim="e >= 2").check().verdict == "refuted"
    assert Claim("citing", uses=loaded, claim="1 < 2").check().rests_on == ["b"]
    module = write("m.py", f"Claim('c', step_of=load({str(path)!r})['a'], claim='e >= 2')")
    assert verdicts(module) == {"c": "refuted"}


def test_a_rewritten_file_is_read_again(write, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    for sign, verdict in (("<", "proved"), (">", "refuted")):
        write("parts/inner.py", f"Claim('inner', claim='1 {sign} 2')")
        target = write("t.py", f"from parts import inner\nClaim('outer', claim='1 {sign} 2')")
        assert verdicts(target) == {"inner": verdict, "outer": verdict}


def test_each_target_has_its_own_helpers(write, monkeypatch):
    for name, top in (("a", 9), ("b", 1)):
        write(f"{name}/own_bound.py", f"TOP = {top}")
    a, b = (write(f"{x}/c.py", f"from own_bound import TOP\nClaim('{x}', claim=f'3 < {{TOP}}')") for x in "ab")
    assert verdicts(a, b) == {"a": "proved", "b": "refuted"}
    monkeypatch.syspath_prepend(a.parent)
    imported = __import__("own_bound")
    assert verdicts(b) == {"b": "refuted"}
    assert sys.modules.pop("own_bound") is imported


def test_targets_share_a_helper(write):
    write("common.py", "S = Claim('s', given='n in 1..3')\nClaim('bad', claim='2 < 1')")
    p, q = (write(f"{x}.py", f"from common import S\nClaim('{x}', setting=S, claim='n <= 3')") for x in "pq")
    assert verdicts(f"{p}::p", q) == verdicts(p, q) == {"p": "proved", "q": "proved", "bad": "refuted"}


def test_claims_made_in_a_thread_are_collected(write):
    pool = "from concurrent.futures import ThreadPoolExecutor\nwith ThreadPoolExecutor() as pool:\n"
    assert verdicts(write("t.py", f"{pool}    pool.submit(Claim, 'a', claim='2 < 1')")) == {"a": "refuted"}
