"""The searches for games that are not between two opposed seats."""
