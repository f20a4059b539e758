"""CP-SAT, Z3 and the LP solver, each behind one interruptible call."""
