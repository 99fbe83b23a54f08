"""The lines that pass between a rules process and its parent.

The parent first sends the game's `Source`, and then batches. A batch is a JSON list of requests, each of which is
`[question, arguments, token, route]`. The token names a state. The route is `[game, layout, moves]`, and is left null
as long as the process may be expected to remember that state.

Each line that comes back begins with one of the marks below. Any other line is part of a dying process's stack.
"""

import json

from ..errors import BadPosition, BrokenGame, GameError, IllegalMove, RulesStopped, UnknownGame

ANSWER = "="  # JSON follows
ERROR = "!"  # `[kind, message, traceback]` follows
LAST_ERROR = "#"  # likewise, and the process is of no more use
FORGOTTEN = "?"  # it needs the route
PROGRESS = "."  # of a request that makes many calls to the rules, one more call has returned
REST_DROPPED = "-"  # it has been slow, and leaves the rest of the batch to be sent again

LONGEST_LINE_MIB = 4
MEMORY_MIB = 1024
SLOW_S = 0.05  # no request waits behind another for much longer

ERRORS = {kind.__name__: kind for kind in (RulesStopped, BrokenGame, BadPosition, IllegalMove, UnknownGame)}

_LONGEST_MESSAGE, _LONGEST_TRACEBACK = 4_000, 16_000  # characters


def error_line(error: GameError, mark: str = ERROR) -> str:
    kind = next(name for name, kind in ERRORS.items() if isinstance(error, kind))
    texts = [kind, str(error)[:_LONGEST_MESSAGE], getattr(error, "traceback", "")[-_LONGEST_TRACEBACK:]]
    return mark + json.dumps([sendable(each) for each in texts])


def sendable(text: object) -> str:
    """Replace half a surrogate pair, which a game's own words may hold."""
    return str(text).encode(errors="replace").decode()
