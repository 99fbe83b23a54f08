"""Connects a bot to a server: a host keeps the socket, and thinker processes think."""
