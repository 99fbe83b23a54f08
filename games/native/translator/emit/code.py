"""One C function as it is being written: a flat list of statements, with labels and jumps."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce

from ..kinds import ANY, Kind, join
from .values import Word


@dataclass
class Label:
    name: str
    handler: str  # where errors go from here
    assigned: set[Hashable] | None = None  # the variables that have a value on every way here; None if there is no way


class CFunction:
    """It follows the flow of control as it goes, and leaves out whatever cannot be reached."""

    def __init__(self, parameters: Sequence[str], is_generator: bool = False) -> None:
        self.name = ""
        self.is_generator = is_generator  # whose variables are slots of its iterator, since they outlive a call
        self.is_reachable = True
        self.assigned: set[Hashable] = set()
        self.variables = 0
        self.resumptions: list[str] = []  # a generator's labels after each `yield`
        self.handler = "outer"
        self.calls_others = False
        self._parameters = parameters
        self._lines: list[str] = []
        self._declarations: list[str] = []
        self._labels = self._handlers = 0

    # Variables and statements

    def variable(self) -> str:
        self.variables += 1
        return f"slots[{self.variables}]" if self.is_generator else f"v{self.variables}"

    def array(self, items: Sequence[str]) -> str:
        """Only for a function that is no generator."""
        name = f"a{len(self._declarations)}"
        self._declarations.append(f"V {name}[{len(items)}];")
        for index, item in enumerate(items):
            self.do(f"{name}[{index}] = {item}")
        return name

    def let(self, expression: str, kind: Kind = ANY) -> Word:
        name = self.variable()
        self.do(f"{name} = {expression}")
        return Word(name, kind)

    def do(self, statement: str) -> None:
        if self.is_reachable:
            self._lines.append(f"    {statement};")

    def stop(self, statement: str) -> None:
        """Add a statement that does not return."""
        self.do(statement)
        self.is_reachable = False

    def leave(self, result: str) -> None:
        self.stop(f"return {result}")

    # Jumps

    def label(self) -> Label:
        self._labels += 1
        return Label(f"L{self._labels}", self.handler)

    def jump(self, label: Label, test: str = "1") -> None:
        if not self.is_reachable or test == "0":
            return
        label.assigned = set(self.assigned) if label.assigned is None else label.assigned & self.assigned
        action = f"goto {label.name}"
        if label.handler != self.handler:
            action = f"{{ py_machine.handler = {label.handler}; {action}; }}"
        self.stop(action) if test == "1" else self.do(f"if ({test}) {action}")

    def jump_unless(self, label: Label, test: str) -> None:
        self.jump(label, negated(test))

    def place(self, label: Label) -> Label:
        """A later jump back to it can only bring more variables that have a value."""
        if label.assigned is not None:
            self.assigned = label.assigned & self.assigned if self.is_reachable else label.assigned
            self.is_reachable = True
        self._lines.append(f"{label.name}:;")
        return label

    @contextmanager
    def unrolled(self, index: str, count: int) -> Iterator[None]:
        """A loop that runs at least once. The C compiler is asked to write out a short one, which makes it simpler."""
        self._lines += [f"#pragma GCC unroll {count if count <= 4 else 1}"]
        self._lines += [f"    for ({index} = 0; {index} < {count}; {index}++) {{"]
        yield
        self._lines.append("    }")

    def suspend(self, item: str) -> None:
        """Give the next item of a generator, and go on from here when it is asked for another."""
        self.resumptions.append(self.label().name)
        self.do(f"slots[0] = {len(self.resumptions)}; return {item}")
        self._lines.append(f"{self.resumptions[-1]}:;")

    @contextmanager
    def catching(self, on_error: Label) -> Iterator[None]:
        """Errors within the block go to `on_error`. The block must end with a jump."""
        self._handlers += 1
        outer, name = self.handler, f"h{self._handlers}"
        self._declarations.append(f"jmp_buf {name};")
        self.handler = f"&{name}"
        self.do(f"py_machine.handler = &{name}")
        self.jump(on_error, f"_setjmp({name})")
        try:
            yield
        finally:
            self.handler = outer

    # Taking back

    def mark(self) -> tuple[int, int, bool, set[Hashable]]:
        return len(self._lines), len(self.resumptions), self.is_reachable, set(self.assigned)

    def go_back(self, mark: tuple[int, int, bool, set[Hashable]]) -> None:
        lines, resumptions, self.is_reachable, self.assigned = mark
        del self._lines[lines:], self.resumptions[resumptions:]

    # The text

    @property
    def prototype(self) -> str:
        return f"static V {self.name}({', '.join(self._parameters)})"

    def text(self) -> str:
        """After a `longjmp`, only a volatile variable is sure to have its latest value."""
        opening = ["jmp_buf *const outer = py_machine.handler;"] if self._handlers else []
        if self.calls_others:
            opening.append("py_enter();")
        if self.is_generator:
            cases = "".join(f" case {number}: goto {label};" for number, label in enumerate(self.resumptions, 1))
            qualifier = "volatile " if self._handlers else ""
            opening += [
                f"{qualifier}V *slots = iterator->slots, at = slots[0];",
                "slots[0] = RUNNING;",
                f"switch (at) {{ case FINISHED: return slots[0] = at, ABSENT; case RUNNING: py_wrong_kind();{cases} }}",
            ]
        elif self.variables:
            names = ", ".join(f"v{number}" for number in range(1, self.variables + 1))
            opening.append(f"{'volatile ' if self._handlers else ''}V {names};")
        lines = [*(f"    {each}" for each in (*self._declarations, *opening)), *self._lines, "    py_wrong_kind();"]
        return "\n".join([f"{self.prototype} {{", *lines, "}"])


class Meeting:
    """The place where several ways through the code meet, each with its own value."""

    def __init__(self, code: CFunction) -> None:
        self._code = code
        self._label = code.label()
        self._variable = code.variable()
        self._kinds: list[Kind] = []

    def arrive(self, word: Word) -> None:
        if self._code.is_reachable:
            self._kinds.append(word.kind)
            self._code.do(f"{self._variable} = {word.c}")
            self._code.jump(self._label)

    def result(self) -> Word:
        self._code.place(self._label)
        return Word(self._variable, reduce(join, self._kinds) if self._kinds else ANY)


def negated(test: str) -> str:
    """A test is a C expression. "1" and "0" are those whose answer is known at translation."""
    return {"1": "0", "0": "1"}.get(test, f"!({test})")


def any_of(tests: Sequence[str]) -> str:
    return "1" if "1" in tests else " || ".join(f"({each})" for each in tests if each != "0") or "0"


def c_array(words: Sequence[Word]) -> str:
    """A count and an array, as two arguments."""
    return f"{len(words)}, (V[]){{{', '.join(word.c for word in words) or '0'}}}"
