"""Reading text as people really save it, and writing text that is safe to print."""

import json
import re

# Controls, the marks that end a line or reorder the text around them, and halves of surrogate pairs.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# The detector takes a web domain as its hint. With this one it prefers Windows-1252 where the bytes leave a doubt.
_WESTERN = b"edu"
# Windows adds letters to these, and the detector counts them in.
_ON_WINDOWS = {"Shift_JIS": "cp932", "EUC-KR": "cp949", "Big5": "cp950"}
# ChessBase writes pieces and verdicts as signs, alone or before a square. They say nothing of the language.
_CHESS_SIGNS = re.compile(
    rb"(?<![A-Za-z\x80-\xff])(?:[\xa2-\xa7]{1,2}|[\xa1-\xbf\xf7])(?=[a-h]?[1-8]?x?[a-h][1-8]|s?(?![A-Za-z\x80-\xff]))"
)


def unicode_form(data: bytes) -> str:
    """Return UTF-16 or UTF-32 if `data` begins as one of them does, even with no byte order mark; or else UTF-8."""
    return json.detect_encoding(data)


def encoding_of(data: bytes) -> str:
    """Return the likeliest encoding that fits, or else Windows-1252. The detector, Firefox's, knows no UTF-16."""
    import chardetng_py  # only now, since the build imports this module before any dependency is installed

    if (form := unicode_form(data)) != "utf-8":
        return form
    guess = chardetng_py.detect(_CHESS_SIGNS.sub(b" ", data), allow_utf8=True, tld=_WESTERN)
    try:
        data.decode(guess := _ON_WINDOWS.get(guess, guess))
    except UnicodeError:
        return "windows-1252"
    return guess


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Decode so that lines end in `\\n`. Raises `UnicodeError` if an `encoding` is given that the bytes do not fit."""
    text = data.decode(encoding) if encoding else data.decode(encoding_of(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def counted(count: int, one: str, several: str | None = None) -> str:
    """Return a number with its noun, as in "1 leaf" or "1,200 leaves". By default the plural adds an s."""
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def escape_controls(json_line: str) -> str:
    """The same JSON, with an escape for each character that a terminal would obey."""
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json_line)
