"""Tags at four levels with their history, commentaries, and visitors' piles and notes."""
