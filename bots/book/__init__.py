"""The book: searches that a server has stored, so that a bot need not repeat them."""
