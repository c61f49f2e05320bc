"""Builds IIIF resources, export files and webhook deliveries."""
