"""The match record."""
