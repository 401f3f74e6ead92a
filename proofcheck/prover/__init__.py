"""Looks for proofs. Nothing here is trusted: the kernel rechecks all that it finds."""
