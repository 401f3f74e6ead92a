"""Runs jobs on a Dask cluster.

A Dask worker does not run a job itself, since its threads would share Arb's precision and none could be stopped. Each
thread keeps a child process, which is this module run as a program, and kills it when the time is up or the job is no
longer wanted. If a worker is lost, Dask gives its jobs to another; as equal jobs get equal answers, the results do not
change.
"""

from __future__ import annotations

import asyncio
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from importlib.metadata import version
from queue import Empty, SimpleQueue

from proofcheck.audit import workers
from proofcheck.audit.workers import Answer, Task
from proofcheck.errors import InputError

PATIENCE = 20  # seconds, for the scheduler to answer, and for it to have a worker
_JOBS_PER_THREAD = 8  # sent ahead, so that no thread waits for the network
_GLANCE = 0.2  # seconds between two looks at whether a job is still wanted

_children = threading.local()


class OnCluster(workers.Pool):
    """If the scheduler is lost, or is left with no worker, the jobs that remain fail."""

    def __init__(self, address: str, timeout: float | None) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask", hint="pip install 'proofcheck[cluster]'") from None
        try:
            self._client = Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            hint = "give the address that `dask scheduler` printed, as in tcp://HOST:8786"
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}", hint=hint) from None
        super().__init__(1)
        self._timeout, self._release = timeout, version("proofcheck")
        self._loop = self._client.sync(_running_loop)
        self._sent: dict[Future[bytes], Task] = {}
        self._back: SimpleQueue[Future[bytes]] = SimpleQueue()
        self._lost: ConnectionError | None = None
        self._look()
        if self._lost:
            self._close()
            raise InputError(f"the scheduler at {address} has no workers", hint=f"run `dask worker {address}`")

    def _look(self) -> None:
        """Follow a cluster as it grows and shrinks."""
        self._looked = time.monotonic()
        try:
            while not (threads := sum(self._client.nthreads(callback_timeout=PATIENCE).values())):
                if time.monotonic() > self._looked + PATIENCE:
                    self._lost = ConnectionError("the cluster has no workers left")
                    return
                time.sleep(_GLANCE)
            self.size = _JOBS_PER_THREAD * threads
        except Exception:  # a client that has lost its scheduler fails in many ways
            self._lost = ConnectionError("the scheduler was lost")

    def _start(self, task: Task) -> None:
        if self._lost:
            raise ConnectionError(*self._lost.args)
        remote = self._client.submit(_in_child, task.pickled(), self._timeout, self._release, pure=False)
        future = asyncio.run_coroutine_threadsafe(_fetched(remote), self._loop)
        self._sent[future] = task
        future.add_done_callback(self._back.put)

    def _next(self) -> tuple[Task, Answer]:
        while True:
            with suppress(Empty):
                future = self._back.get(block=not self._lost, timeout=1)
                if future in self._sent:
                    return self._sent.pop(future), self._answer(future)
                continue
            if self._lost:
                return self._sent.popitem()[1], Answer(error=self._lost)
            self._look()

    def _answer(self, future: Future[bytes]) -> Answer:
        if not self._lost and time.monotonic() > self._looked + PATIENCE:
            self._look()
        if future.cancelled() or isinstance(future.exception(), (CancelledError, asyncio.CancelledError)):
            return Answer(error=ConnectionError("the scheduler dropped the job"))
        return Answer(error=error) if (error := future.exception()) else workers.unpickled(future.result())

    def _close(self) -> None:
        """The scheduler cancels the jobs of a client that has left."""
        with suppress(OSError):
            self._client.close(timeout=PATIENCE)


async def _running_loop() -> asyncio.AbstractEventLoop:
    return asyncio.get_running_loop()


async def _fetched(remote: Awaitable[bytes]) -> bytes:
    """Dask's own executor prints a traceback for each result that is on its way when the client leaves."""
    return await remote


def _in_child(job: bytes, timeout: float | None, release: str) -> bytes:
    """Runs in a thread of a Dask worker. The job and its answer pass through unopened."""
    from distributed import get_worker

    if release != version("proofcheck"):
        raise RuntimeError(f"it has proofcheck {version('proofcheck')}, not {release}")
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    child: subprocess.Popen[bytes] | None = getattr(_children, "child", None)
    if child is None or child.poll() is not None:
        command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
        _children.child = child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        _exchange(child, None, lambda: False)
    deadline = time.monotonic() + (timeout or math.inf)
    return _exchange(child, job, lambda: task.state == "cancelled" or time.monotonic() > deadline)


def _exchange(child: subprocess.Popen[bytes], job: bytes | None, is_over: Callable[[], bool]) -> bytes:
    """Send a job, if there is one, and wait for the child's next message."""
    assert child.stdin is not None and child.stdout is not None
    answered, stopped = threading.Event(), threading.Event()

    def watch() -> None:
        while not answered.wait(_GLANCE):
            if is_over():
                stopped.set()
                child.kill()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        if job is not None:
            pickle.dump(job, child.stdin)
            child.stdin.flush()
        return pickle.load(child.stdout)  # type: ignore[no-any-return]
    except (EOFError, OSError, pickle.UnpicklingError):
        child.kill()
        child.communicate()
        raise TimeoutError if stopped.is_set() else workers.died(child.returncode) from None
    finally:
        answered.set()
        watcher.join()
        if stopped.is_set():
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
        answer = workers.work(job)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
