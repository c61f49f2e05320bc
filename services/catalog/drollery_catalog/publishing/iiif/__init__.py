"""Builds the JSON resources of the IIIF Presentation API 3."""
