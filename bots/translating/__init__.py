"""Has a user's game translated in a process of its own, before any clock runs."""
