"""The RPC implementations, one file for each group of RPCs."""
