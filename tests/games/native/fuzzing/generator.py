"""Makes random programs from the grammar. Most run to a result, and some are ill-typed or raise an error."""

import random
import re
import textwrap

from tests.games.native.fuzzing import grammar
from tests.games.native.fuzzing.trial import Program

_LONGEST = 260  # characters. A longer program takes long to compile, and mostly raises an error before its end.
_ILL_TYPED = 0.01  # the share of expressions that are of another type than the one wanted
_VARIABLE = 0.35  # the share of whole numbers that are a variable of a loop, where there is one
_LEAF = (1, 0.75, 0.35, 0)  # the share of expressions that are leaves, by the depth that is left
_COMPOUND = (0, 0, 0.15, 0.4)  # likewise, of statements that hold others
_CHOICE = re.compile(r"\{\{(.*?)\}\}")
_HOLE = re.compile(r"([$@])(?!cache)([a-z]+)(?::([xy]+)\b)?")
_SHOWN = {"iterator": "list({})", "function": "None"}  # since these have no key
_UNBOUNDED = ("small", "few", "range", "bytes", "bytearray")  # where another type might make Python run out of memory


def _split(table):
    return {kind: re.split(r"\s{2,}", forms.strip()) for kind, forms in table.items()}


_LEAVES, _FORMS, _FRAGMENTS = _split(grammar.LEAVES), _split(grammar.FORMS), _split(grammar.FRAGMENTS)
_STATEMENTS = re.split(r"\s{2,}", grammar.STATEMENTS)


def random_program(seed, options):
    """A whole number that needs more than a word is written only if `options` allow for one."""
    rng = random.Random(seed)
    while len((program := _Writer(rng, options.has_wide_numbers).program()).body) > _LONGEST:
        pass
    return program


class _Writer:
    def __init__(self, rng, has_wide_numbers):
        self.rng, self.has_wide_numbers = rng, has_wide_numbers
        self.variables = {}  # the first value of each, by its type. They are set in this order.
        self.unfinished = set()

    def program(self):
        if self.rng.random() < 0.5:
            lines, result = [], self.expression(self.rng.choice(["any", "int", "text", "list", "bool"]), 3, "")
        else:
            lines, result = [self.block(3, "", is_in_loop=False)], "n, m"
        shown = [_SHOWN.get(kind, "{}").format(f"a_{kind}") for kind in self.variables]
        first_values = [f"a_{kind} = {value}" for kind, value in self.variables.items()]
        body = "\n".join([*first_values, *lines, f"return {', '.join([result, *shown])}"])
        helper = textwrap.indent(self.rng.choice(grammar.GENERATORS), "    ")
        return Program(body, f"def helper(x):\n{helper}" if "helper" in body else "")

    def block(self, depth, bound, is_in_loop):
        lines = []
        for _ in range(self.rng.choice([1, 1, 2] if depth < 3 else [1, 2])):
            is_compound = self.rng.random() < _COMPOUND[depth]
            form = self.rng.choice(grammar.COMPOUND_STATEMENTS if is_compound else _STATEMENTS)
            lines.append(self.filled(form, max(depth - 1, 1), bound))
        if is_in_loop and self.rng.random() < 0.4:
            jump = self.filled("if $bool:\n    {{break|continue}}", 1, bound)
            lines.insert(self.rng.randint(0, len(lines)), jump)
        return "\n".join(lines)

    def expression(self, kind, depth, bound):
        rng = self.rng
        if kind in _FRAGMENTS:
            return self.filled(rng.choice(_FRAGMENTS[kind]), 0, bound)
        if kind == "wide" and not self.has_wide_numbers:
            kind = "large"
        if kind not in _UNBOUNDED and rng.random() < _ILL_TYPED:
            kind = "any"
        if kind == "int" and bound and rng.random() < _VARIABLE:
            return rng.choice(bound)
        is_leaf = kind in _LEAVES and (kind not in _FORMS or rng.random() < _LEAF[depth])
        forms = [form for form in (_LEAVES if is_leaf else _FORMS)[kind] if self.may_use(form)]
        form = rng.choice(forms)
        is_alias = _HOLE.fullmatch(form) is not None
        text = self.filled(form, depth if is_alias and kind != "any" else max(depth - 1, 0), bound)
        return text if is_alias or text.isidentifier() else f"({text})"

    def may_use(self, form):
        """A variable's first value cannot be made from itself."""
        return not any(f"@{kind}" in form for kind in self.unfinished)

    def variable(self, kind):
        if kind not in self.variables:
            self.unfinished.add(kind)
            self.variables[kind] = self.expression(kind, 1, "")
            self.unfinished.remove(kind)
        return f"a_{kind}"

    def filled(self, form, depth, bound):
        def fill(hole):
            sign, kind, names = hole.groups("")
            if sign == "@":
                return self.variable(kind)
            if kind not in ("block", "body"):
                return self.expression(kind, depth, bound + names)
            margin = hole.string[: hole.start()].rpartition("\n")[2]
            return self.block(depth, bound + names, is_in_loop=kind == "body").replace("\n", "\n" + margin)

        return _HOLE.sub(fill, _CHOICE.sub(lambda choice: self.rng.choice(choice[1].split("|")), form))
