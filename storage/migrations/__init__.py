"""Alembic's scripts. `database.py` runs them when a server starts."""
