"""Runs all of Drollery on one machine, without Docker or root."""
