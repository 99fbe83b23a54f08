"""Everything that chooses moves: the search, users' bots, engines, and the host that connects them to a server."""
