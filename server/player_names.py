"""Makes a player's name of a person's, as a class list or a file's name gives it."""

import re
import unicodedata

from ..games.errors import quoted
from ..protocol.names import LONGEST_NAME, clean_name, is_name_character, is_reserved, name_key
from ..records.roster.reading import NameRule, in_spoken_order

_ADDRESS = re.compile(r"(?:mailto:)?([^@\s,]+)@[\w.-]+")
_PUNCTUATION = str.maketrans("\u2010\u2011\u2012\u2013\u2014", "-----", "'`\u2018\u2019\u00b4")
# Signs that no name has. They are what the letters of another code page become when they are read as Windows-1252.
_DAMAGED = re.compile("[\ufffd\xa1-\xa9\xac\xae-\xb3\xb6\xb8\xb9\xbc-\xbf\xf7]")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?")


def fit_name(written: str) -> str:
    """Make a player's name: apostrophes go, other signs become spaces, and a long one is cut. Raises `ValueError`."""
    if not written.strip():
        raise ValueError("the name is missing; fill it in, or remove the row")
    if "\n" in written:
        raise ValueError(f"the name {quoted(written)} has a line break in it")
    if _DAMAGED.search(written):
        raise ValueError(
            f"the name {quoted(written)} has a damaged character; give the list's --encoding, "
            "or retype the name and save as CSV UTF-8"
        )
    if _SPREADSHEET_ERROR.fullmatch(written):
        raise ValueError(f"the cell {quoted(written)} holds '#', as a spreadsheet's error does; type the name in it")
    text = "".join(each for each in written.translate(_PUNCTUATION) if unicodedata.category(each) != "Cf").strip()
    address = _ADDRESS.fullmatch(text)
    ordered = address[1] if address else in_spoken_order(text)
    if ordered is None:
        raise ValueError(f"{quoted(written)} is not one name; write it as First Last, or as Last, First")
    kept = "".join(each if is_name_character(each) else " " for each in unicodedata.normalize("NFC", ordered))
    name = " ".join(kept.split())[:LONGEST_NAME].rstrip()
    if not any(map(str.isalnum, name)):
        raise ValueError(f"the name {quoted(written)} has no letter or digit")
    if is_reserved(name):
        raise ValueError(f"the name {quoted(name)} is of a kind reserved for guests and house bots; change it")
    return clean_name(name)


def is_altered(written: str, name: str) -> bool:
    """Whether `fit_name` did more than put the words in order, or take a mail address's first part."""
    words = unicodedata.normalize("NFC", written).partition("@")[0].replace(",", " ").split()
    return sorted(words) != sorted(name.split())


PLAYER_NAMES = NameRule(fit_name, name_key)
