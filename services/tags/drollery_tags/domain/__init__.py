"""Pure logic of tags: no storage, messaging or RPC."""
