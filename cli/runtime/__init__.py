"""How a command runs: its event loop, its child processes, and its batches of positions."""
