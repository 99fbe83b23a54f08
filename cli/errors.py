"""The two ways for a command to fail. Each is shown as one line."""


class Failure(Exception):
    """The job could not be done."""

    exit_code = 1


class WrongUsage(Failure):
    """What was typed is wrong."""

    exit_code = 2
