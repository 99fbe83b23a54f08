"""Stores matches that were played elsewhere, each of them once."""
