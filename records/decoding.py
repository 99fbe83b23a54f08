"""The lines of a file of any size, in the encodings that people's files have."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from .limits import LONGEST_JSON_LINE, Unreadable

_CHUNK_BYTES = 1 << 16
_HEAD_BYTES = 1024
_PACKED = (b"PK\3\4", b"\x1f\x8b", b"BZh9", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf", b"%PDF")
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")


def lines_of(file: BinaryIO) -> Iterator[tuple[int, str]]:
    """Numbered from 1, without their ends. One past `LONGEST_JSON_LINE` is cut short, though not to that length.

    Raises `Unreadable`, before the first line, if the file is not text.
    """
    parts: list[str] = []
    number = held = 0
    for text in _texts(file):
        *ended, rest = text.split("\n")
        if ended:
            ended[0] = "".join([*parts, ended[0]])
            parts, held = [], 0
        for line in ended:
            number += 1
            yield number, line if line.isascii() else _mended(line)
        if held <= LONGEST_JSON_LINE:
            parts.append(rest)
            held += len(rest)
    if held:
        yield number + 1, _mended("".join(parts))


def _texts(file: BinaryIO) -> Iterator[str]:
    data = b""
    while len(data) < _HEAD_BYTES and (more := file.read(_CHUNK_BYTES)):
        data += more
    decoder = io.IncrementalNewlineDecoder(_decoder_for(data), translate=True)
    text = decoder.decode(data)
    head = text[:_HEAD_BYTES].rstrip("\0")
    if data.startswith(_PACKED) or 50 * len(_CONTROL.findall(head)) > len(head):
        raise Unreadable(1, "this is not a text file; unpack it, or save it as PGN")
    while data:
        yield text.replace("\x1a", "")  # DOS's end-of-file mark
        data = file.read(_CHUNK_BYTES)
        text = decoder.decode(data, final=not data)
    yield text


def _decoder_for(head: bytes) -> codecs.IncrementalDecoder:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0\0" in (head[0:4:2], head[1:4:2]):
        encoding = "utf-16-le" if head[0] else "utf-16-be"
    else:
        return codecs.getincrementaldecoder("utf-8")("surrogateescape")
    return codecs.getincrementaldecoder(encoding)("replace")


def _mended(line: str) -> str:
    """Files that were joined keep their byte order marks, and may be UTF-8 in one line and Latin-1 in the next."""
    line = line.lstrip("\ufeff")
    if _UNDECODED.search(line):
        return line.encode(errors="surrogateescape").decode("cp1252", errors="replace")
    return line
