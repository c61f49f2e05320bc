"""Runs import jobs: downloads catalogues and images, and writes them to the library."""
