"""`Position`, the mutable form of a game that the search uses, and what the built-in games share."""
