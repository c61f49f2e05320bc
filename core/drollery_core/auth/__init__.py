"""The current caller, and its permissions."""
