"""Unicode normalization, file names and CSV."""
