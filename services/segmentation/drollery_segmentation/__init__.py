"""Detects the regions of a page, and retrains on curators' corrections."""
