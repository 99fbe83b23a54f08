"""The position statistics, and the process that counts them."""
