"""Schedules and standings, as pure functions."""
