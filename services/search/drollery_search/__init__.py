"""The search service: similarity search over in-memory indexes of the pictures' descriptors."""
