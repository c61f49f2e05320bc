"""Trains the shipped segmentation and glyph weights, and validates them on held-out books."""
