"""Crashes, time-outs, interruptions and full disks."""

import json
import os
import signal
import sys
import time
from pathlib import Path

import pytest

from proofcheck.audit import runner
from proofcheck.audit.judge import judge
from proofcheck.cli.files import write_file
from proofcheck.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, /proc and /dev/full")

THREE = {"f.toml": "[a]\nclaim = '1 < 2'\n[b]\nclaim = '13 < 14'\n[c]\nclaim = '2 < 3'"}
ENDLESS = """
[quick]
claim = "1 < 2"
[slow]
given = ["n in 1..", "q in (0, 1)", "S ~ Binomial(n, q)", "q > 1/n"]
claim = "P(S >= n*q) > 1/4"
"""


def crashing(job):
    return os.kill(os.getpid(), signal.SIGKILL) if "13" in str(job.problem.statement) else judge(job)


def hanging(job):
    return time.sleep(600) if "13" in str(job.problem.statement) else judge(job)


@pytest.mark.parametrize(("fault", "words"), [(crashing, "worker failed"), (hanging, "stopped after 5 seconds")])
def test_a_lost_worker_costs_only_its_own_claim(cli, monkeypatch, fault, words):
    monkeypatch.setattr(runner, "judge", fault)
    run = cli("check", "f.toml", "--json", "--timeout", 5, files=THREE)
    assert [result["verdict"] for result in run.results] == ["proved", "undecided", "proved"]
    assert (run.code, words in run.results[1]["reason"]) == (3, True)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def cpu_ticks(pid):
    """None once the process has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else int(fields[11])


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_prints_what_it_finished_and_leaves_no_process(spawn, tmp_path, sent):
    (tmp_path / "f.toml").write_text(ENDLESS)
    process = spawn("check", "f.toml", "--json", "--effort=1000", "--jobs=1", "--certificate=c.json")
    tasks = Path(f"/proc/{process.pid}/task")
    [worker] = eventually(lambda: [pid for file in tasks.glob("*/children") for pid in file.read_text().split()])
    assert eventually(lambda: cpu_ticks(worker) > 100)
    process.send_signal(sent)
    out, err = process.communicate(timeout=60)
    assert eventually(lambda: cpu_ticks(worker) is None)
    assert [path.name for path in tmp_path.iterdir()] == ["f.toml"]
    if sent != signal.SIGKILL:
        assert [result["id"] for result in json.loads(out)["results"]] == ["quick"]
        assert (process.returncode, "Traceback" in err) == (130, False)


def test_a_closed_pipe_is_quiet(spawn):
    process = spawn("check", "--claim", "1 < 2")
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait() != 0


def test_a_full_disk_is_named(spawn):
    with open("/dev/full", "w") as full:
        process = spawn("check", "--claim", "1 < 2", "--json", stdout=full)
    assert "No space left" in process.communicate()[1]
    assert process.returncode == 2


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "report.md").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        write_file(path, "new")
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "old")
