"""Runs jobs on a Dask cluster.

A Dask worker does not run a job itself, since its threads would share Arb's precision and none could be stopped. Each
thread keeps a child process, which is this module run as a program, and kills it when the time is up. If a worker is
lost, Dask gives its jobs to another; as equal jobs get equal answers, the results do not change.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from proofcheck.audit import workers
from proofcheck.errors import InputError

PATIENCE = 20  # seconds, for the scheduler to answer, and then for it to have a worker

_children = threading.local()


@contextmanager
def on_cluster(address: str, timeout: float | None) -> Iterator[workers.Submit]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask", hint="pip install 'proofcheck[cluster]'") from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        hint = "give the address that `dask scheduler` printed, as in tcp://HOST:8786"
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}", hint=hint) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {address} has no workers", hint=f"run `dask worker {address}`"
            ) from None
        executor, release = client.get_executor(pure=False), version("proofcheck")

        def submit(function: Callable[[Any], Any], argument: Any) -> Future[Any]:
            return _unpacked(executor.submit(_in_child, pickle.dumps((function, argument)), timeout, release))

        yield submit


def _unpacked(packed: Future[bytes]) -> Future[Any]:
    future: Future[Any] = Future()

    def finish(_: object) -> None:
        try:
            error, result = pickle.loads(packed.result())
        except Exception as lost:
            error, result = lost, None
        future.set_exception(error) if error else future.set_result(result)

    packed.add_done_callback(finish)
    return future


def _in_child(job: bytes, timeout: float | None, release: str) -> bytes:
    """Runs in a thread of a Dask worker. The job and its answer pass through unopened."""
    if release != version("proofcheck"):
        raise RuntimeError(f"it has proofcheck {version('proofcheck')}, not {release}")
    child: subprocess.Popen[bytes] | None = getattr(_children, "child", None)
    if child is None or child.poll() is not None:
        command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
        _children.child = child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        _receive(child, None)
    assert child.stdin is not None
    pickle.dump(job, child.stdin)
    child.stdin.flush()
    return _receive(child, timeout)


def _receive(child: subprocess.Popen[bytes], timeout: float | None) -> bytes:
    assert child.stdout is not None
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        child.kill()

    timer = threading.Timer(min(timeout or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX), expire)
    timer.daemon = True
    timer.start()
    try:
        return pickle.load(child.stdout)  # type: ignore[no-any-return]
    except (EOFError, pickle.UnpicklingError):
        child.kill()
        child.communicate()
        raise TimeoutError if expired.is_set() else ChildProcessError("its process died") from None
    finally:
        timer.cancel()
        timer.join()
        if expired.is_set():
            child.wait()


def _serve(parent: int) -> None:
    """Answer jobs from standard input until it closes. The first answer is empty, and says that this is ready."""
    workers.start_worker(parent)
    answers, sys.stdout, answer = sys.stdout.buffer, sys.stderr, b""
    while True:
        pickle.dump(answer, answers)
        answers.flush()
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            function, argument = pickle.loads(job)
            answer = pickle.dumps((None, function(argument)))
        except Exception as error:
            answer = pickle.dumps((error, None))


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
