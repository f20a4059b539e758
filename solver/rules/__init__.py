"""What a rule is, without any solver."""
