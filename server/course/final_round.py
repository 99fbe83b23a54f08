"""Makes the request for a ladder's final round: its last versions, on the same terms, in a ladder of their own."""

import zlib
from dataclasses import asdict
from itertools import cycle, islice

from ...ladder.state import LadderState
from ...protocol import requests
from ...protocol.errors import Refused
from ...protocol.names import name_key
from ...protocol.timecontrol import read_time


def final_round_of(state: LadderState, request: requests.FinalRound) -> requests.OpenLadder:
    """It has new openings, unless the ladder's came from a file, so that nobody gains by having tuned to the old."""
    settings, plan, anchor = state.settings, state.plan, state.anchor
    if plan is None:
        raise Refused("bad_message", f"{state.name} is not detached, so the server does not have its bots")
    entrants = [
        requests.Entrant(
            name=each.name,
            version=each.version if each.local else None,
            fixed=each.fixed,
            time=read_time(each.time),
            bot=each.bot,
            files=each.files,
        )
        for each in state.schedule.entrants
        if each.current and not (each.fixed and request.round_robin)
    ]
    if all(each.fixed for each in entrants):
        raise Refused("bad_message", f"no bot has been handed in to {state.name} yet")
    has_anchor = anchor is not None and any(name_key(each.name) == name_key(anchor.name) for each in entrants)
    given = [] if plan.chooses_openings else islice(cycle(state.openings), request.pairs)
    return requests.OpenLadder(
        name=request.name,
        game=settings.game,
        time=read_time(settings.time),
        margin_ms=settings.margin_ms,
        seed=zlib.crc32(name_key(request.name).encode()),
        entrants=entrants,
        pairs=request.pairs,
        openings=[requests.Opening.model_validate(each) for each in given],
        **asdict(settings.rulings),
        public=settings.public,
        conditions=settings.conditions,
        anchor=requests.Anchor(name=anchor.name, elo=anchor.elo) if anchor and has_anchor else None,
        concurrency=plan.concurrency,
        detach=True,
        choose_openings=plan.chooses_openings,
        cores=plan.cores,
    )
