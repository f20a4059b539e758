"""The one hitting-set solver: pools, tables, covers and teaching sets all end here."""
