"""The RPC implementations."""
