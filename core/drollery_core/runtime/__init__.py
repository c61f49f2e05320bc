"""A service's life cycle, settings, logs, metrics and retries."""
