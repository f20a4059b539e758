"""Orderings. A model only scores candidates: that changes what a search tries first, and never what it proves."""
