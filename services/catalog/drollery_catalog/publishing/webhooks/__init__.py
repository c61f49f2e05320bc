"""Delivers the change feed as signed HTTP requests."""
