"""Authentication and account management."""
