"""The client for all HTTP requests to external servers."""
