"""What `plyhall check` tries on a bot."""
