"""The exit codes that say nothing about the claims. Those that do are 0, 1 and 3."""

from enum import IntEnum


class Exit(IntEnum):
    BAD_INPUT = 2
    INTERNAL_ERROR = 70  # EX_SOFTWARE
    INTERRUPTED = 130  # 128 + SIGINT
    CLOSED_PIPE = 141  # 128 + SIGPIPE
