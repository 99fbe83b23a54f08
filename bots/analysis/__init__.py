"""Searches that are not for a move in play: reviews of matches, and openings for ladders."""
