"""Turns the numbers of a user's game into the integers that alpha-beta compares."""
