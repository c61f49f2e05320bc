"""Reflection, serialization and validation of protobuf messages."""
