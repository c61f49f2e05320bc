"""Export formats. Each module defines `stream_export`."""
