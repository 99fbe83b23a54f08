"""The database: schema, migrations, the journal and archive queries."""
