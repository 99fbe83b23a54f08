"""Runs the Swiss and round-robin tournaments that anyone may open. ladder/tournament/ makes their decisions."""
