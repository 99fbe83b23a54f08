"""How much of a file is taken for one match. docs/reference/files.md lists these."""

from ..games.errors import GameError

MOST_PLIES = 20_000  # more than the 75-move rule allows in chess
MOST_TAGS = 200
LONGEST_NAME = 255
LONGEST_TEXT = 65_536  # one tag, or one move's comment
MOST_TEXT = 1_000_000  # all the tags, comments and moves of one match
LONGEST_LINE = 1_000_000
LONGEST_JSON_LINE = 16_000_000  # every move may have a report of 1 KiB
LINES_THAT_SHOW_THE_FORMAT = 200


class Unreadable(GameError):
    """What is wrong with one match of a file, and on which line."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__("".join(each if each.isprintable() else "\ufffd" for each in reason))
        self.line = line
