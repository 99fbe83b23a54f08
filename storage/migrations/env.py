"""Runs the migrations on the connection, and inside the transaction, that the caller has opened."""

from alembic import context

from plyhall.storage.schema import metadata  # only for its way of naming constraints and indexes

context.configure(context.config.attributes["connection"], target_metadata=metadata, transactional_ddl=True)
context.run_migrations()
