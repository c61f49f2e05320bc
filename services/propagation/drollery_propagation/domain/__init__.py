"""Converts tag labels to matrices, and predictions to ranked suggestions. No I/O."""
