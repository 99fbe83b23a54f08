"""What is drawn on the terminal, and read from it."""
