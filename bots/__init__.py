"""Whatever thinks: the search, and the host that connects it to a server."""
