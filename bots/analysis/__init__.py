"""Searches that are not for a move in play: one position, reviews of matches, and openings for ladders."""
