"""The catalog service: imports from other institutions, and publishes to them."""
