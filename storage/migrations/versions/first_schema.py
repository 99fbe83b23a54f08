"""The oldest schema that can be upgraded. A new database is made from schema.py, so none is ever brought to this."""

revision = "plyhall_1"
down_revision = None
