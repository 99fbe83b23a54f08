"""Loads a finished build into this process. It does not import the translator."""

import base64
import json
import tempfile
from pathlib import Path

from ..state import State
from ..user.adapter import Evaluation
from .errors import BadCircumstances, NotTranslated
from .packing import PackedBuild
from .positions import NativeRules
from .recipe import Recipe, roots


def load(packed: PackedBuild, start: State, evaluation: Evaluation | None = None) -> NativeRules:
    """Raises `NotTranslated` if it does not fit. `evaluation` is a bot's, in place of the game's own."""
    from .bridge.position import Library  # which not every installation has

    try:
        recipe = Recipe.from_json(json.loads(packed.recipe))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rules.so")
            path.write_bytes(base64.b64decode(packed.library))
            library = Library(path, recipe, roots(start, evaluation or type(start).evaluate))
        native = NativeRules(library, has_evaluation=not packed.evaluation_obstacle)
        native.position(start, None, None).key()  # which gets the memory that a search needs
        return native
    except NotTranslated:
        raise
    except (OSError, MemoryError) as error:
        raise BadCircumstances(f"the compiled rules do not load: {error or 'there is too little memory'}") from None
    except Exception as error:  # copying a constant may run its class's own code
        raise NotTranslated(f"a constant cannot be used: {type(error).__name__}") from None
