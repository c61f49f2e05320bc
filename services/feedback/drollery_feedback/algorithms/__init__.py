"""Relevance feedback methods on NumPy arrays. No I/O."""
