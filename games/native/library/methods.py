"""Methods of lists, texts, sets and counters."""

from typing import Any

from .runtime import (
    Function,
    Items,
    builtin_add_members,
    builtin_remove_members,
    builtin_require,
    builtin_sort_by,
    builtin_whole,
)


def method_sort(self: list[Any], *, key: Any = None, reverse: bool = False) -> None:
    builtin_sort_by(self, self if key is None else _keys_of(self, key), reverse)


def _keys_of(self: list[Any], key: Function) -> list[Any]:
    """A list looks empty while it is being sorted."""
    items = self[:]
    self.clear()
    try:
        keys = [key(item) for item in items]
    except BaseException:
        builtin_require(False)
    builtin_require(not self)
    self.extend(items)
    return keys


def method_most_common(self: dict[Any, Any], n: int | None = None) -> list[Any]:
    return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[: n if n is None else max(builtin_whole(n), 0)]


def method_subtract(self: dict[Any, int], other: Any, /) -> None:
    for key in other:
        self[key] = self[key] - (other[key] if isinstance(other, dict) else 1)


def method_total(self: dict[Any, Any]) -> Any:
    return sum(self.values())


def method_elements(self: dict[Any, int]) -> Items:
    return (key for key, count in self.items() for _ in range(count))


def method_ljust(self: str, width: int, fill: str = " ", /) -> str:
    builtin_require(isinstance(fill, str) and len(fill) == 1)
    return self + fill * (width - len(self))


def method_rjust(self: str, width: int, fill: str = " ", /) -> str:
    builtin_require(isinstance(fill, str) and len(fill) == 1)
    return fill * (width - len(self)) + self


def method_zfill(self: str, width: int, /) -> str:
    signs = int(self.startswith(("+", "-")))
    return self[:signs] + self[signs:].rjust(width - signs, "0")


def method_capitalize(self: str) -> str:
    return self[:1].upper() + self[1:].lower()


def method___contains__(self: Any, item: Any, /) -> bool:
    return item in self


def method___getitem__(self: Any, key: Any, /) -> Any:
    return self[key]


def method_title(self: str) -> str:
    letters, is_in_word = [], False
    for letter in self:
        letters.append(letter.lower() if is_in_word else letter.upper())
        is_in_word = letter.isalpha()
    return "".join(letters)


def method_center(self: str, width: int, fill: str = " ", /) -> str:
    gap = max(builtin_whole(width) - len(self), 0)
    return self.rjust(len(self) + gap // 2 + (gap & width & 1), fill).ljust(width, fill)


def method_splitlines(self: str) -> list[str]:
    builtin_require(all(letter == "\n" or " " <= letter <= "~" for letter in self))
    return self.removesuffix("\n").split("\n") if self else []


def method_rsplit(self: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    return [part[::-1] for part in self[::-1].split(None if sep is None else sep[::-1], maxsplit)][::-1]


def method_isdecimal(self: str) -> bool:
    return self.isdigit()


def method_isnumeric(self: str) -> bool:
    return self.isdigit()


def method_isspace(self: str) -> bool:
    return bool(self) and not self.strip()


def method_rindex(self: str, part: str, /) -> int:
    at = self.rfind(part)
    if at < 0:
        raise ValueError
    return at


def method_translate(self: str, table: dict[int, Any], /) -> str:
    codes = [table.get(ord(letter), letter) for letter in self]
    return "".join([chr(code) if isinstance(code, int) else code for code in codes if code is not None])


def method_rotate(self: Any, steps: int = 1, /) -> None:
    for _ in range(builtin_whole(steps) % len(self) if self else 0):
        self.appendleft(self.pop())


def intersections(self: Any, first: Items, *others: Items) -> Any:
    result = self.intersection(first)
    for other in others:
        result = result.intersection(other)
    return result


def differences(self: Any, first: Items, *others: Items) -> Any:
    result = self.difference(first)
    for other in others:
        builtin_remove_members(result, other)
    return result


def unions(self: Any, *others: Items) -> Any:
    """For `union` with any number of sets. Those after the first are added to the result as `update` would."""
    result = self.union(others[0]) if others else self.union()
    for other in others[1:]:
        builtin_add_members(result, other, self)
    return result


def textwrap_wrap(text: str, width: int) -> list[str]:
    """Only for a text with nowhere to break, such as a board that is to be cut into rows."""
    builtin_require(isinstance(text, str) and width > 0 and "-" not in text and text.split() == [text])
    return [text[start : start + width] for start in range(0, len(text), width)]


def updates(self: Any, /, *others: Items, **keywords: Any) -> None:
    builtin_require(len(others) <= 1 if isinstance(self, dict) else isinstance(self, set) and not keywords)
    for other in others:
        self.update(other)
    if keywords:
        self.update(keywords)


def difference_updates(self: Any, /, *others: Items) -> None:
    builtin_require(isinstance(self, set))
    for other in others:
        self.difference_update(other)


def _within(self: str, part: str, start: int | None, stop: int | None) -> str:
    builtin_require(isinstance(self, str) and isinstance(part, str) and part != "")
    return self[start:stop]


def count_within(self: str, part: str, start: int | None, stop: int | None = None, /) -> int:
    return _within(self, part, start, stop).count(part)


def starts_within(self: str, part: str, start: int | None, stop: int | None = None, /) -> bool:
    return _within(self, part, start, stop).startswith(part)


def rfind_within(self: str, part: str, start: int | None, stop: int | None = None, /) -> int:
    at = _within(self, part, start, stop).rfind(part)
    return at if at < 0 else at + len(self) - len(self[start:])


def method_casefold(self: str) -> str:
    return self.lower()


def method_extendleft(self: Any, items: Items, /) -> None:
    for item in list(items):
        self.appendleft(item)
