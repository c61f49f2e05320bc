"""The features service: extracts descriptors of pictures, queries and page blocks."""
