"""Multi-label classification and active learning on NumPy arrays. No I/O."""
