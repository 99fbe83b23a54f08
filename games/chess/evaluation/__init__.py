"""What the search knows about chess: how good a position looks, and which moves look best."""
