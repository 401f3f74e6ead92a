"""The papers' bounds on samples."""
