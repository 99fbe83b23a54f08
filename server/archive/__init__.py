"""Answers about stored matches, and the work that keeps their statistics and reviews up to date."""
