"""An exact-arithmetic checker for the inequalities of probability and learning theory."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofcheck.api import (
        Claim,
        InputError,
        Result,
        Undecided,
        Undefined,
        load,
        rademacher_bounds,
        robustness_bounds,
    )

__all__ = ["Claim", "InputError", "Result", "Undecided", "Undefined", "load", "rademacher_bounds", "robustness_bounds"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loads the interface on first use, so that the kernel can be imported without search or prover."""
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version(__name__)
        if name in __all__:
            return getattr(importlib.import_module("proofcheck.api"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
