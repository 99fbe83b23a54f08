"""The process that translates one game, with the evaluation of at most one bot. Nobody else's code runs in it.

It reads one line of JSON. It answers with a `PackedBuild`, cut into lines, and then an empty line.
"""

import base64
import json
import sys
from contextlib import suppress
from dataclasses import replace

from ...games import State, load_game
from ...games.catalog import add_sources
from ...games.native.comparison import Comparison
from ...games.native.errors import BadCircumstances, HandedBack, NotTranslated
from ...games.native.loading import load
from ...games.native.packing import PackedBuild
from ...games.user.adapter import Evaluation
from ...processes.parent import Parent
from ..spec import parse_bot
from ..user.loader import load_bot_file

_LINE_CHARACTERS = 1 << 15


def _build_for(game_id: str, bot: str | None, variant: PackedBuild | None) -> PackedBuild:
    start = load_game(game_id).start()
    evaluation: Evaluation = type(start).evaluate
    if bot is not None:
        spec = parse_bot(bot)
        assert spec.path is not None
        choose, evaluate = load_bot_file(spec.path, spec.folder, spec.requires)
        if choose is not None or evaluate is None:
            return PackedBuild(obstacle="the bot chooses its own moves")
        evaluation = evaluate
    return (variant and _if_it_serves(variant, start, evaluation)) or _build(start, evaluation)


def _if_it_serves(variant: PackedBuild, start: State, evaluation: Evaluation) -> PackedBuild | None:
    with suppress(NotTranslated, HandedBack):
        native = load(variant, start, evaluation)
        comparison = Comparison(lambda state: native.position(state, None, None), evaluation)
        comparison.run(start)
        if comparison.evaluation_failure is None:
            return replace(variant, evaluation_obstacle="")
    return None


def _build(start: State, evaluation: Evaluation) -> PackedBuild:
    from ...games.native.building import build  # the translator is slow to import

    try:
        made = build(start, evaluation)
    except NotTranslated as why:
        is_passing = isinstance(why, BadCircumstances) or isinstance(why.__context__, MemoryError | OSError)
        return PackedBuild(obstacle=str(why), is_lasting=not is_passing)
    library, recipe = base64.b64encode(made.library).decode(), json.dumps(vars(made.recipe))
    return PackedBuild(library, recipe, evaluation_obstacle=made.evaluation_obstacle or "")


def main() -> None:
    sys.breakpointhook = lambda *_, **__: None  # it is for the search, which translated code hands back at that line
    parent = Parent()
    order = json.loads(parent.read())
    add_sources([order["source"]])
    variant = order["variant"] and PackedBuild.decode(order["variant"])
    text = _build_for(order["game"], order["bot"], variant).encode()
    for start in range(0, len(text), _LINE_CHARACTERS):
        parent.write(text[start : start + _LINE_CHARACTERS])
    parent.write("")


if __name__ == "__main__":
    main()
