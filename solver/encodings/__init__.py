"""Problems as solver models, with their reductions. No printing, no files."""
