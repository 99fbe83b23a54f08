"""What SQLite needs because its database is a set of files that a person can move."""
