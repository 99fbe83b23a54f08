"""What `plyhall check` tries on a game or a bot."""
