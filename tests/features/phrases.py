"""Texts whose embeddings are stored in references.npz."""

PHRASES = ["a stag", "Un Ange", "ein Ritter zu Pferd", "龍", "a snail that jousts, " * 30]
