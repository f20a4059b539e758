"""Flags, limits and output that the commands share."""
