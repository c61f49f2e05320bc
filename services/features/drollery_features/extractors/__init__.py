"""Feature extractors: one for each likeness, and one for page blocks."""
