"""Synthetic training pages, composed from labelled pages, reprints and drawings."""
