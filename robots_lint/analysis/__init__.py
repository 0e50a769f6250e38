"""Exact answers about all URLs at once: proofs, dead rules and diffs."""
