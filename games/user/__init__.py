"""A game that a user has written: loading its file, and presenting it to the search."""
