"""The sizes past which input is refused or work is not started. docs/limits.md explains each."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

FILE_BYTES = 10_000_000
EXPRESSION_CHARACTERS = 100_000
NESTING = 500
LITERAL_DIGITS = 100_000
DIGITS = 10_000
ROWS = 100_000

RATIONAL_BITS = 1 << 24
PRECISION_BITS = 1 << 15
TERMS = 5_000_000
OUTCOMES = 2_000_000

_FRAMES = 20 * NESTING  # a walker spends several frames on each level of an expression


class _RecursionLimit:
    """Python has one limit for all threads, so it stays raised until the last of them has left proofcheck."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._threads: set[int] = set()
        self._usual = 0

    def need(self, needed: bool) -> bool:
        """Say whether this thread needs the raised limit. Gives what it said before."""
        thread = threading.get_ident()
        if (thread in self._threads) == needed:
            return needed
        with self._lock:
            if not self._threads:
                self._usual = sys.getrecursionlimit()
            self._threads ^= {thread}
            sys.setrecursionlimit(max(self._usual, _FRAMES) if self._threads else self._usual)
        return not needed


_limit = _RecursionLimit()


@contextmanager
def deep_recursion(needed: bool = True) -> Iterator[None]:
    """Room for the deepest formula allowed. Every way into proofcheck passes through this.

    A user's own code runs with `needed` False: under the raised limit its runaway recursion could crash Python.
    """
    before = _limit.need(needed)
    try:
        yield
    finally:
        _limit.need(before)
