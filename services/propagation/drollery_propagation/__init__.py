"""Spreads tags to the pictures that a curator confirmed, and suggests tags for the rest."""
