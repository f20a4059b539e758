"""For each kind of rule, the piece that answers the `Family` interface."""
