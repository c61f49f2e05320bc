"""In-memory search indexes that load a snapshot and then follow events."""
