"""Certificates: rule lists priced in bits, over a declared type or a plain table."""
