"""Boxes, and page images stored as tile pyramids."""
