"""Reads the lines of a file of any size. It asks games/text.py which encoding they are in."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from ..games.text import encoding_of, unicode_form
from .sizes import LONGEST_JSON_LINE, Unreadable

_CHUNK_BYTES = 1 << 16
_HEAD_BYTES = 1024
_EVIDENCE_BYTES = 1 << 14
_CHARACTERS_A_CONTROL = 50  # text has at least so many ASCII characters for each control character
_PACKED = (b"PK\3\4", b"\x1f\x8b", b"BZh9", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf", b"%PDF")
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")

OnGuess = Callable[[str], object]  # is told each code page that the detector names


def lines_of(file: BinaryIO, encoding: str | None = None, on_guess: OnGuess | None = None) -> Iterator[tuple[int, str]]:
    """Yield each line, numbered from 1 and without its end. One past `LONGEST_JSON_LINE` is cut somewhere after that.

    Raises `Unreadable` if the file is not text, or not in the `encoding` that is given.
    """
    number = 0
    try:
        for lines in _in_code_page(_split(_texts(file, encoding)), on_guess):
            for line in lines:
                number += 1
                yield number, line.lstrip("\ufeff")  # files that were joined keep their byte order marks
    except UnicodeError:
        reason = f"the text from here on is not all in {encoding}, so it is not read; give another --encoding, or none"
        raise Unreadable(number + 1, reason) from None


def _texts(file: BinaryIO, encoding: str | None) -> Iterator[str]:
    """Decode the file in chunks. With no `encoding`, a byte that is not UTF-8 is kept as half a surrogate pair."""
    data = b""
    while len(data) < _HEAD_BYTES and (more := file.read(_CHUNK_BYTES)):
        data += more
    form = encoding or unicode_form(data)
    errors = "strict" if encoding else "surrogateescape" if form.startswith("utf-8") else "replace"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(form)(errors), translate=True)
    text = decoder.decode(data)
    head = text[:_HEAD_BYTES].rstrip("\0")
    controls, ascii_characters = len(_CONTROL.findall(head)), len(head.encode("ascii", errors="ignore"))
    if data.startswith(_PACKED) or controls * _CHARACTERS_A_CONTROL > ascii_characters:
        raise Unreadable(1, "this is not a text file; unpack it, or save it as PGN")
    while data:
        yield text.replace("\x1a", "")  # DOS's end-of-file mark
        data = file.read(_CHUNK_BYTES)
        text = decoder.decode(data, final=not data)
    yield text


def _split(texts: Iterable[str]) -> Iterator[list[str]]:
    """Yield the lines that end in each text."""
    parts: list[str] = []
    held = 0
    for text in texts:
        *ended, rest = text.split("\n")
        if ended:
            ended[0] = "".join([*parts, ended[0]])
            parts, held = [], 0
            yield ended
        if held <= LONGEST_JSON_LINE:
            parts.append(rest)
            held += len(rest)
    if held:
        yield ["".join(parts)]


def _in_code_page(batches: Iterable[list[str]], on_guess: OnGuess | None) -> Iterator[list[str]]:
    """Decode the lines that are not UTF-8, in the code page that the detector finds from the latest of them.

    It is not asked about the whole file, which may be an endless pipe, or joined from files in both encodings.
    """
    evidence = b""
    for lines in batches:
        undecoded = {
            index: line.encode(errors="surrogateescape")
            for index, line in enumerate(lines)
            if not line.isascii() and _UNDECODED.search(line)
        }
        if undecoded:
            evidence = b"\n".join([evidence[-_EVIDENCE_BYTES:].partition(b"\n")[2], *undecoded.values()])
            code_page = encoding_of(evidence + b"\n")
            if on_guess is not None:
                on_guess(code_page)
            for index, data in undecoded.items():
                lines[index] = data.decode(code_page, errors="replace")
        yield lines
