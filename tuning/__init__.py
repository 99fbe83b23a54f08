"""Fits the built-in games' evaluations to matches that it plays itself. Not installed; see docs/how-to/tuning.md."""
