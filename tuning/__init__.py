"""Fits the built-in games' evaluations to matches that it plays itself. It is not installed: see docs/tuning.md."""
