"""A small generated bestiary, with the ground truth of its regions."""

from drollery.sample.book import TITLE, draw_book
from drollery.sample.page import Figure, SamplePage

__all__ = ["TITLE", "Figure", "SamplePage", "draw_book"]
