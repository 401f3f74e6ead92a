"""Evidence in, verdict out. Only this package can call a claim proved, refuted or undefined."""
