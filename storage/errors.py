"""What can be wrong with a database. Each message is fit to show a user."""


class StorageError(Exception):
    pass


class DatabaseInUse(StorageError):
    """Another server holds the lock."""


class LockLost(StorageError):
    def __init__(self) -> None:
        super().__init__("another server has taken over the database, so this one has stopped")
