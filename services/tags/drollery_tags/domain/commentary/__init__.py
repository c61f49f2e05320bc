"""Text processing for commentaries: file parsing, keywords and spatial references."""
