"""Finds scans on disk, uploads them, and reports the progress of imports."""
