"""Finds arguments that no list program fits at any depth. They count only once the checker accepts them."""
