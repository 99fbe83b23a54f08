"""Bots that users have written: finding their files, and loading them."""
