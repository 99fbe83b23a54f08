"""How a thread waits for a rules process. Whoever owns the thread may want to know."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

_BRIEF_S = 0.02


class Waiting(threading.local):
    def __init__(self) -> None:
        self.step_aside: Callable[[], AbstractContextManager[object]] = nullcontext  # entered for a long wait
        self.spent_s = 0.0  # by rules processes, on this thread's questions

    def until(self, done: threading.Event) -> None:
        if not done.wait(_BRIEF_S):
            with self.step_aside():
                done.wait()


waiting = Waiting()
