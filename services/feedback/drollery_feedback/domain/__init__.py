"""The state of a feedback session. No I/O."""
