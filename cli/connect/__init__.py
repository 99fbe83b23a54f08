"""How a command reaches its server, database or broker."""
