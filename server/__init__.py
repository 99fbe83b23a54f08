"""The referee. It hosts matches, and never searches or runs a player's code."""
