"""Searching, comparing and encoding list programs."""
