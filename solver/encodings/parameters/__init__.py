"""The search for list programs whose steps take parameters. See encodings/solving-parameters.md."""
