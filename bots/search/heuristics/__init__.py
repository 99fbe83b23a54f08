"""Move ordering and pruning, and the histories that they learn."""
