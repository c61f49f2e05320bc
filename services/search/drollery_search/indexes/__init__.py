"""One index for each likeness."""
