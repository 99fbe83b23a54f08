"""The `plyhall` command: one module for each subcommand."""
