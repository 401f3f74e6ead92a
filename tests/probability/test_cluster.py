"""The same work on a real Dask cluster on this machine, and one large sum split among workers."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from proofcheck.audit import cluster, workers
from proofcheck.audit.evaluation import read, requests
from proofcheck.audit.runner import Options, check, run
from proofcheck.audit.sharing import shared
from proofcheck.audit.targets import select
from proofcheck.errors import InputError
from proofcheck.evaluate import shares
from proofcheck.language.reader import read_problem

distributed = pytest.importorskip("distributed")

CLAIM = """
[c{k}]
given = "n in 1..\\nq in (0, 1)\\nS ~ Binomial(n, q)\\nt in (0, oo)"
claim = "P(S/n - q >= t) <= exp(-{k}*n*t^2)"
"""


def _scheduler():
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    return distributed.LocalCluster(n_workers=0, scheduler_port=0, processes=False, **options)


@pytest.fixture(scope="module")
def two_workers(tmp_path_factory):
    with _scheduler() as scheduler, ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0"]
        command += [f"--local-directory={tmp_path_factory.mktemp('dask')}"]
        started = {}
        for name in "ab":
            started[name] = subprocess.Popen([*command, f"--name={name}"], stderr=subprocess.DEVNULL)
            stack.callback(started[name].wait)
            stack.callback(started[name].kill)
        scheduler.wait_for_workers(2, timeout=120)
        yield scheduler, started


def test_a_job_that_overruns_or_dies_costs_only_itself(two_workers):
    with cluster.on_cluster(two_workers[0].scheduler_address, timeout=2) as submit:
        slow, fatal = submit(time.sleep, 600), submit(os._exit, 1)
        assert isinstance(slow.exception(), TimeoutError)
        assert isinstance(fatal.exception(), ChildProcessError)
        assert isinstance(submit(int, "x").exception(), ValueError)
        assert submit(abs, -3).result() == 3


def test_results_are_those_of_a_local_run_when_a_worker_is_killed(two_workers, tmp_path):
    scheduler, started = two_workers
    (tmp_path / "claims.toml").write_text("".join(CLAIM.format(k=k) for k in range(2, 8)))
    entries = select([str(tmp_path / "claims.toml")]).whole()
    remote, killed = {}, False
    for result in run(entries, Options(effort=0.1, scheduler=scheduler.scheduler_address)):
        remote[result.entry] = result
        busy = [worker.name for worker in list(scheduler.scheduler.workers.values()) if worker.processing]
        if busy and not killed:
            started[busy[0]].send_signal(signal.SIGKILL)
            killed = True
    assert killed
    for entry, local in check(entries, Options(effort=0.1)).items():
        assert repr(remote[entry]) == repr(local)
    assert {result.judgement.verdict.value for result in remote.values()} == {"refuted", "unrefuted"}


def test_a_scheduler_that_is_not_there_is_bad_input(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        with (
            pytest.raises(InputError, match="cannot reach"),
            cluster.on_cluster(f"tcp://127.0.0.1:{ours.getsockname()[1]}", 1),
        ):
            pass


def test_a_scheduler_with_no_workers_is_bad_input(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 2)
    with (
        _scheduler() as empty,
        pytest.raises(InputError, match="no workers"),
        cluster.on_cluster(empty.scheduler_address, 1),
    ):
        pass


@pytest.mark.parametrize(
    ("claim", "jobs"),
    [
        ("P(X[1]*X[2] >= X[3]*X[4] + X[5]) <= 1", 5),
        ("P(X[1]*X[2] >= X[3]*X[4]) <= E(abs(X[1]*X[2] - X[3]*X[5]))/2", 9),
        ("P(X[1]*X[2] >= X[3]/(X[4]*X[5] - 100)) <= 1", 5),
    ],
)
def test_a_sum_split_by_block_has_the_same_value(monkeypatch, claim, jobs):
    monkeypatch.setattr(shares, "LARGE", 100)
    _, [request] = requests(read_problem("X ~ Multinomial(32, [i/15 for i in 1..5])", claim), {}, None, 30)
    sent = []
    with workers.in_processes(2, None) as submit:
        split = shared(lambda *job: sent.append(job) or submit(*job), 3)(read, request).result()
    assert split == read(request)
    assert len(sent) == jobs
