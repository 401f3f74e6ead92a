"""The value of a statement at a point."""
