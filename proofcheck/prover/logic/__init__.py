"""Finds derivations for `kernel.logic`. Nothing here is trusted."""
