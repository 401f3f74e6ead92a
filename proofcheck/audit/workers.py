"""Where jobs run: in this process, or in worker processes that can be killed."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeAlias

from pebble import ProcessPool

# Starts a function on one argument. The future raises TimeoutError if the time ran out.
Submit: TypeAlias = Callable[[Callable[[Any], Any], Any], "Future[Any]"]

_COLLECTIONS = (100_000, 10, 100)  # at Python's own thresholds, a fifth of an audit goes on tracing live terms


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_process() -> Iterator[Submit]:
    """No protection from a crash or a hang, and no demands on the calling program."""

    def submit(function: Callable[[Any], Any], argument: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(argument))
        return future

    yield submit


@contextmanager
def in_processes(count: int, timeout: float | None) -> Iterator[Submit]:
    """A worker that dies or runs out of time is replaced, and costs only its own job."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPool(max_workers=count, initializer=start_worker, initargs=[os.getpid()], context=context)
    try:
        yield lambda function, argument: pool.schedule(function, [argument], timeout=timeout)
    finally:
        pool.stop()
        pool.join()


def start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.freeze()
    gc.set_threshold(*_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
