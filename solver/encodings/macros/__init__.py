"""Choosing macros. See encodings/macros.md."""
