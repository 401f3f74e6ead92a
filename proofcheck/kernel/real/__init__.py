"""The trusted checker for quantifier-free statements about real and integer variables."""
