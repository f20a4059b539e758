"""Checks that no program of any length fits. Each argument returns itself in words, or is refuted."""
