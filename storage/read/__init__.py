"""Reads what is stored. `archive.Archive` is the way in."""
