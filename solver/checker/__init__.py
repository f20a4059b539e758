"""Verifies a proof from its own contents, sharing no code with the search."""
