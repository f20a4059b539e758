"""Searches for the cheapest certificate. See encodings/certificates.md."""
