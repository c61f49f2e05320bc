"""The gRPC server and clients."""
