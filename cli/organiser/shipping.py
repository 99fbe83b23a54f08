"""Sends a detached ladder's game and bots to its server, from which the workers fetch them."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...bots.hosting.host import offers_of, other_rules
from ...bots.learned import Learned, weights_path
from ...bots.portable import option_name, require_portable
from ...bots.spec import ENGINES, BadBot, BotSpec, split_options
from ...games import Game
from ...games.user.dependencies import files_in
from ...protocol import Client, Refused, events, requests
from ...protocol.constants import WHOLE_BUNDLE
from ...records.submissions.wrapping import wrapping_for
from ..connect.uploading import read_files, send_files
from ..errors import WrongUsage, as_wrong_usage

_FOR_THIS_MACHINE = ("name", "hide", "neighbours", "weights")
_WEIGHTS = "learned.weights"


@dataclass(frozen=True)
class Shipment:
    text: str  # as a worker is to name it
    files: Mapping[str, bytes] = field(default_factory=dict)


def portable_options(spec: BotSpec) -> list[str]:
    """Raises `WrongUsage` for a bot that a worker could not run."""
    head, *settings = split_options(spec.text)
    with as_wrong_usage(BadBot, spec.name):
        require_portable(settings)
    if spec.kind in ENGINES and (spec.named_paths() or "/" in head or not _is_installed(spec)):
        raise WrongUsage(
            f"{spec.name}: an engine in a detached ladder must be installed on each worker, and be given by its bare "
            "name with no files, as in uci:stockfish"
        )
    return [each for each in settings if option_name(each) not in _FOR_THIS_MACHINE]


def _is_installed(spec: BotSpec) -> bool:
    return spec.path is not None and (spec.path.parent != Path.cwd() or shutil.which(spec.path.name) is not None)


def shipment_of(spec: BotSpec, game: Game) -> Shipment:
    head, options, files = split_options(spec.text)[0], portable_options(spec), {}
    if spec.kind == "search" and game.file is not None:
        weights = weights_path(spec, game) if Learned.read(spec, [game]).of(game.id) else None
        files = {} if weights is None else {_WEIGHTS: weights.read_bytes()}
        options.append(f"weights={_WEIGHTS if files else 'off'}")
    elif spec.kind == "file" and spec.path is not None:
        sources, data = spec.sources_and_data(spec.path)
        if spec.root is None:
            head = spec.path.name if spec.has_neighbours else WHOLE_BUNDLE
            files = read_files([*sources, *data], spec.path.parent)
        else:
            parts = [*sources, *data] if Path.cwd().is_relative_to(spec.root) else files_in(spec.root)
            head, files = WHOLE_BUNDLE, read_files(parts, spec.root, under=wrapping_for(spec.root))
    return Shipment(",".join([head, *options]), files)


async def ship_bot(client: Client, entrant: requests.Entrant, shipment: Shipment, dry_run: bool) -> requests.Entrant:
    digest = None
    if shipment.files and not dry_run:
        stored = await send_files(client, shipment.files, lambda sent: requests.StoreFiles(**sent), events.StoredFiles)
        digest = stored.files
    return entrant.model_copy(update={"bot": shipment.text, "files": digest})


async def is_to_be_sent(client: Client, game: Game, ladder: str) -> bool:
    """Other rules are sent only for a new ladder, since an old one would be refused and have lost its own."""
    if game.file is None or not other_rules(game, client.welcome):
        return game.file is not None and not offers_of(game, client.welcome)
    try:
        await client.request(requests.Ladder(name=ladder))
    except Refused:
        return True
    raise WrongUsage(f"the file of {game.name} has changed since {ladder} began; put it back, or give another --name")


async def ship_game(client: Client, game: Game) -> str:
    """Upload a user's game, with any weights beside it, and return its id. Raises `Refused`."""
    assert game.file is not None
    source, options = game.file.source, game.id.removeprefix(game.name).lstrip(",")
    weights = [each for each in [source.path.with_suffix(".weights")] if each.is_file()]
    files = read_files([*source.readable, *weights], source.path.parent)
    added = await send_files(
        client, files, lambda sent: requests.AddGame(**sent, path=source.path.name, options=options), events.GameAdded
    )
    return added.game
