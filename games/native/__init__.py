"""Runs a user's rules as machine code. docs/explanation/translation.md explains how."""
