"""Translates the Python functions of a game to C. `translate` in program.py is the way in."""
