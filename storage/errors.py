"""What can be wrong with a database. Each message is fit to show a user."""


class StorageError(Exception):
    pass


class DatabaseInUse(StorageError):
    """Another server holds the lock."""
