"""A class on the server: its roster, what it hands in, each student's results, and the grades."""
