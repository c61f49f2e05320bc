"""The default engine: a small convolutional head over DINOv2's patches."""
