"""The care of the server's own process: its tasks, memory, health and metrics."""
