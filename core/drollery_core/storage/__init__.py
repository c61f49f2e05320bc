"""MongoDB, the blob store and migrations."""
