"""The segmentation engines and their retraining, as pure functions on arrays."""
