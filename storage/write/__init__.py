"""Everything that commits: the server's journal, and the writers that work beside it."""
