"""The types of the maps inside events. Programs read these as dicts, so each is a `TypedDict`."""

from typing import Annotated, Any, TypeVar

from pydantic import GetPydanticSchema

T = TypeVar("T")

# A field of the type `Map[T]` is a `T` to mypy, and any dict to pydantic. Checking its contents would cost time,
# and would drop the keys that a later release adds.
Map = Annotated[T, GetPydanticSchema(lambda _, schema_for: schema_for(dict[str, Any]))]
