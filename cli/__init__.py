"""The `plyhall` command."""
