"""What can be wrong with a database. Each message is fit to show a user."""


class StorageError(Exception):
    """The database cannot be opened, read or written."""


class DatabaseInUse(StorageError):
    """Another server holds the lock."""


class DatabaseLost(StorageError):
    """A server can never write to it again, and must stop."""


class LockLost(DatabaseLost):
    def __init__(self) -> None:
        super().__init__("another server has taken over the database, so this one has stopped")
