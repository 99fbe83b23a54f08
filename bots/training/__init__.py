"""`plyhall train`: learns an evaluation by self-play, and tries it against the search as it was."""
