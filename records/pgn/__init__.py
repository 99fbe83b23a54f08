"""PGN, for every game."""
