"""Rules that label strings."""
