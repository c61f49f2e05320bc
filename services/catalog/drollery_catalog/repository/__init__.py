"""Every collection name, index and query of the catalog service."""
