"""Searches for games with chance, whose values are expected utilities."""
