"""The names of players and ladders."""

import re
import unicodedata

LONGEST_NAME = 32
GUEST_PREFIX = "guest-"
HOUSE_PREFIX = "house-"

# Unicode counts these as letters or marks, but they draw nothing, so one name could pose as another.
_INVISIBLE = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")


def clean_name(text: str) -> str:
    """The name in its usual Unicode form. Raises `ValueError` if it is not one."""
    name = unicodedata.normalize("NFC", text[: 8 * LONGEST_NAME])
    if not (
        0 < len(name) <= LONGEST_NAME
        and name == name.strip()
        and all(map(is_name_character, name))
        and not unicodedata.category(name[0]).startswith("M")
    ):
        raise ValueError(f"a name has 1 to {LONGEST_NAME} letters, digits, inner spaces or _-. characters")
    return name


def is_name_character(character: str) -> bool:
    category = unicodedata.category(character)
    return character in " _-." or ((category[0] in "LM" or category == "Nd") and not _INVISIBLE.match(character))


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, or in the width or style of their letters."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def loose_key(name: str) -> str:
    """Equal for a name and a file called after it, such as `Ada King` and `ada_king`."""
    return re.sub("[ _.-]+", " ", name_key(name)).strip()


def is_reserved(name: str) -> bool:
    return name_key(name).startswith((GUEST_PREFIX, HOUSE_PREFIX))
