class HandedBack(Exception):
    """Translated code has met something that it cannot do just as Python would. Python must do the work again.

    Its arguments are why, and the place if that is known. It has no `__init__`, in which a signal that came during the
    call would be handled, and would hide it.
    """

    @property
    def why(self) -> str:
        return str(self.args[0])

    @property
    def place(self) -> object:
        return self.args[1] if len(self.args) > 1 else None

    def __str__(self) -> str:
        return self.why if self.place is None else f"{self.place}: {self.why}"


class NotTranslated(Exception):
    """The rules cannot run as machine code at all. The message says why, in their author's terms."""


class BadCircumstances(NotTranslated):
    """The cause lies with the machine and not with the rules, so another try may succeed."""
