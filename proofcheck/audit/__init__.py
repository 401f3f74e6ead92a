"""Claim files, the registry, citations, and running many claims."""
