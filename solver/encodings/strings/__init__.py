"""The search for string rules. See encodings/string-rules.md."""
