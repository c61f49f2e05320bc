"""The neural networks, built from their published weights and run in ONNX Runtime."""
