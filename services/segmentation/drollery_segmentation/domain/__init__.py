"""Pure functions on the stored pages, layouts and retraining history."""
