"""The search. It knows positions and time limits, and nothing of servers or processes."""
