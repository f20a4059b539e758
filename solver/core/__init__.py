"""Examples, answers, proofs, budgets and errors."""
