"""Statements: their nodes, grammars, declarations and printers."""
