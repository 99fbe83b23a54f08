"""Searches to the end of the game, for `plyhall solve`."""
