"""The questions, each written once."""
