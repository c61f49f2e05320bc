"""Decoding of uploaded files, in subprocesses."""
