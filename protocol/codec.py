"""Turns typed messages into msgpack frames and back. Nothing else ever touches an unchecked value."""

import math
import struct
from collections.abc import Callable, Collection, Iterator, Sequence, Sized
from typing import Any, TypeVar, get_args

import msgpack
from pydantic import BaseModel, ValidationError

from . import constants
from .errors import Code, Refused
from .events import Event
from .requests import AnyRequest, Request, Role

T = TypeVar("T", bound=Sized)

_REQUESTS: dict[str, type[AnyRequest]] = {kind.model_fields["type"].default: kind for kind in get_args(AnyRequest)}
_EVENTS: dict[str, type[Event]] = {kind.model_fields["type"].default: kind for kind in Event.__subclasses__()}

# An optional field is left out when it is null; a required one is always there.
_OPTIONAL: dict[type[Request | Event], tuple[str, ...]] = {
    kind: tuple(name for name, field in kind.model_fields.items() if field.default is None)
    for kind in (*_REQUESTS.values(), *_EVENTS.values())
}

_ROLES = {name: kind.role for name, kind in _REQUESTS.items()}  # a request that declares none fails here, on import

_CONTAINERS = (list, dict)
_LONGEST_WORD = 200
_SMALL_FRAME_BYTES = 512  # so few cannot unpack into much
_PART_CHARACTERS = 1 << 16
_STR32 = 0xDB  # msgpack's head of a long text, which its packer cannot write apart from the text


class BadFrame(Refused):
    """A frame that is no request, with whatever could be read of it to address the answer."""

    def __init__(self, message: str, fields: dict[Any, Any] | None = None, code: Code = "bad_message") -> None:
        super().__init__(code, message)
        fields = fields or {}
        self.is_hello = fields.get("type") == "hello"
        self.match = _word(fields.get("match"))
        request_id = fields.get("id")
        self.id = request_id if type(request_id) is int else _word(request_id)


def _word(value: object) -> str | None:
    return value if isinstance(value, str) and len(value) <= _LONGEST_WORD else None


def encode(message: Request | Event, **changes: object) -> bytes:
    """Pack a message, with `changes` in place of some of its fields."""
    fields = message.model_dump() | changes
    for name in _OPTIONAL[type(message)]:
        if name in fields and fields[name] is None:
            del fields[name]
    return msgpack.packb(fields)


def encode_in_parts(event: Event, between: Callable[[], None], /, **changes: object) -> bytes:
    """Do as `encode` does in many small steps, so that a thread which packs a large event does not keep the GIL.

    A list may be any sequence, and its items are asked for one at a time. `between` is called after each step.
    """
    fields, optional = dict(event) | changes, _OPTIONAL[type(event)]
    kept = {name: value for name, value in fields.items() if value is not None or name not in optional}
    parts = []
    for part in _parts(kept, msgpack.Packer()):
        parts.append(part)
        between()
    return b"".join(parts)  # a long join of bytes lets go of the GIL


def _parts(value: object, packer: msgpack.Packer) -> Iterator[bytes]:
    if isinstance(value, dict):
        yield packer.pack_map_header(len(value))
        for name, item in value.items():
            yield packer.pack(name)
            yield from _parts(item, packer)
    elif isinstance(value, BaseModel):
        yield packer.pack(value.model_dump())
    elif isinstance(value, str) and len(value) > _PART_CHARACTERS:
        text = utf8_in_parts(value)
        yield struct.pack("!BI", _STR32, len(text))
        yield text
    elif isinstance(value, Sequence) and not _is_plain(value):
        yield packer.pack_array_header(len(value))
        for item in value:
            yield from _parts(item, packer)
    else:
        yield packer.pack(value)


def utf8_in_parts(text: str) -> bytes:
    return b"".join(text[start : start + _PART_CHARACTERS].encode() for start in range(0, len(text), _PART_CHARACTERS))


def _is_plain(items: Sequence[object]) -> bool:
    """Say whether it is text, or a list of texts or numbers."""
    if isinstance(items, list):
        return not items or isinstance(items[0], str | int | float)
    return isinstance(items, str | bytes)


def decode_request(
    frame: bytes | str, roles: Collection[Role] = frozenset(Role), nesting: int = constants.NESTING
) -> AnyRequest:
    """Make a request from the frame of a client that has these `roles`. Raises `BadFrame`.

    This is the one place where a request's role is checked. It comes before the check of the fields, which for an
    organiser's largest requests holds the GIL for long.
    """
    if isinstance(frame, str):
        raise BadFrame("this is a text frame; send each message as msgpack in a binary frame")
    fields = _unpack(frame, math.inf if Role.ORGANISER in roles else constants.LIST_ITEMS)
    if not isinstance(fields, dict):
        raise BadFrame("a message must be a msgpack map")
    name = _word(fields.get("type"))
    if name is None or name not in _REQUESTS:
        raise BadFrame(f"a message needs a `type`, one of: {', '.join(_REQUESTS)}", fields)
    if _ROLES[name] not in roles:
        raise BadFrame(_ROLES[name].value if len(roles) > 1 else "say hello first", fields, "unauthorized")
    if name == "hello" and "protocol" in fields and fields["protocol"] != constants.PROTOCOL:
        raise BadFrame(f"this server speaks protocol {constants.PROTOCOL}", fields, "bad_protocol")
    for field, value in fields.items():
        # A report that is not flat is dropped unseen, and its move stands.
        if type(value) in _CONTAINERS and field != "info" and _is_deeper(value, nesting - 1):
            raise BadFrame(f"lists and maps may lie at most {nesting} deep", fields)
    try:
        return _REQUESTS[name].model_validate(_without_nulls(fields))
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        place = ".".join(str(part) for part in first["loc"])
        raise BadFrame(f"{name}: `{place}`: {first['msg'].removeprefix('Value error, ')}", fields) from None


def _is_deeper(container: list[Any] | dict[Any, Any], most: int) -> bool:
    items = container.values() if isinstance(container, dict) else container
    return most < 1 or any(_is_deeper(item, most - 1) for item in items if type(item) in _CONTAINERS)


def _without_nulls(fields: dict[Any, Any]) -> dict[Any, Any]:
    """Many languages write a field that was never set as null."""
    if None not in fields.values() and "time" not in fields:
        return fields
    kept = {name: value for name, value in fields.items() if value is not None}
    if isinstance(kept.get("time"), dict):
        kept["time"] = {name: value for name, value in kept["time"].items() if value is not None}
    return kept


def decode_event(frame: bytes | str) -> Event | None:
    """Return None for a type from a later release. Raises `ValueError` if the frame is not a plyhall server's."""
    fields = msgpack.unpackb(frame) if isinstance(frame, bytes) else None
    if not isinstance(fields, dict):
        raise ValueError("a frame is not a msgpack map")
    kind = _EVENTS.get(_word(fields.get("type")) or "")
    return None if kind is None else kind.model_validate(fields)


def _unpack(frame: bytes, most_items: float) -> object:
    try:
        if len(frame) > _SMALL_FRAME_BYTES:
            return _unpack_large(frame, most_items)
        # `unpackb` limits every length to the frame's. A stray key in `info` drops the report, not the move.
        return msgpack.unpackb(frame, strict_map_key=False)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise BadFrame(f"this frame is not acceptable msgpack: {str(error)[:100] or type(error).__name__}") from None


def _unpack_large(frame: bytes, most_items: float) -> object:
    containers = items = 0

    def count(container: T) -> T:
        nonlocal containers, items
        containers += 1
        if containers > constants.CONTAINERS:
            raise ValueError(f"it holds more than {constants.CONTAINERS:,} lists and maps")
        items += len(container)
        if items > most_items:
            raise ValueError(f"it holds more than {most_items:,} items")
        return container

    # Unpacking allocates whatever a header promises. Skipping allocates nothing, and fails unless every promised
    # item is really there.
    reader = msgpack.Unpacker(max_buffer_size=len(frame))
    reader.feed(frame)
    reader.skip()
    return msgpack.unpackb(
        frame,
        strict_map_key=False,
        list_hook=count,
        object_hook=count,
        max_array_len=constants.LIST_ITEMS,
        max_map_len=constants.MAP_ITEMS,
    )
