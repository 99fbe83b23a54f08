class HandedBack(Exception):
    """Translated code has met something that it cannot do just as Python would. Python must do the work again."""

    def __init__(self, why: str, place: object = None) -> None:
        super().__init__(why if place is None else f"{place}: {why}")
        self.why, self.place = why, place


class NotTranslated(Exception):
    """The rules cannot run as machine code at all. The message says why, in their author's terms."""
