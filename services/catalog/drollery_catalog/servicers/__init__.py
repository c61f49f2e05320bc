"""RPC implementations."""
