"""Parses annotation files, and maps their regions onto pages."""
