"""Parsers from catalogue content to records, one module per format."""
