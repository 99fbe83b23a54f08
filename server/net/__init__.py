"""One client: its `socket`, the `connection` that it becomes by signing in, and what its address and player may use."""
