"""Relevance feedback: reranks search results from a user's judgements."""
