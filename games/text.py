"""Text files as people really save them, and text that is safe to print."""

import json
import re

import chardetng_py

# Controls, the marks that end a line or reorder the text around them, and halves of surrogate pairs.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# The detector takes a web domain as its hint. With this one it prefers Windows-1252 where the bytes leave a doubt.
_WESTERN = b"edu"


def unicode_form(data: bytes) -> str:
    """UTF-16 or UTF-32, with or without a byte order mark, if `data` begins as one of them does; or else UTF-8."""
    return json.detect_encoding(data)


def encoding_of(data: bytes) -> str:
    """The likeliest one. The detector, which is Firefox's, knows UTF-8 and the code pages but no wider form."""
    form = unicode_form(data)
    return chardetng_py.detect(data, allow_utf8=True, tld=_WESTERN) if form == "utf-8" else form


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Lines end in `\\n`. Raises `UnicodeError` if an `encoding` is given that the bytes do not fit."""
    text = data.decode(encoding) if encoding else data.decode(encoding_of(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def escape_controls(json_line: str) -> str:
    """The same JSON, with an escape for each character that a terminal would obey."""
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json_line)
