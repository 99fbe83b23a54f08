"""The flags of `plyhall ladder`, and how they are read."""

import math
import os
import re
import unicodedata
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from ...bots.option_values import BadBot, read_requirement
from ...bots.portable import require_portable
from ...bots.spec import BotSpec, split_options
from ...games import Game
from ...games.errors import quoted
from ...ladder.rulings import Rulings
from ...ladder.sprt import ELO_LIMITS, Sprt
from ...protocol import constants, requests
from ...protocol.names import LONGEST_NAME, is_name_character, is_reserved, name_key
from ...protocol.timecontrol import TimeControl, read_time
from ...server.ladders.open_request import entrants_of, require_anchor, settings_of
from .. import moments, options
from ..connect.source import read_source
from ..errors import WrongUsage, as_wrong_usage
from ..options import flag, number
from ..terminal.output import note
from .entrants import BotRules, Entrants, Lineup
from .openings import OpeningSupply
from .organiser import Organiser
from .shipping import portable_options

_PAIRS = 10
_PAIRS_HELP = f"Pairs for each pairing.  [default: {_PAIRS}]"
_DRAW_PLIES_HELP = f"For how many plies they must agree.  [default: {Rulings.draw_plies}]"
_PAIRS_IN_A_TEST = 20_000
_REMOTE_CONCURRENCY = 100  # where no bot runs on this machine
_MEMORY_MIB = range(32, 10**7 + 1)
_LARGEST_ELO = 100_000
_NUMBER = r"[-+]?(?:[0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)"

Texts = list[str] | None


@dataclass(frozen=True)
class LadderFlags:
    context: Context
    game: options.GameArgument
    bot: Annotated[Texts, flag("--bot", "BOT", f"{options.BOT_HELP} Or a folder or a zip of them.")] = None
    against: Annotated[Texts, flag("--against", "BOT", "Fixed opponents; the others play only these.")] = None
    assign: Annotated[Texts, flag("--assign", "SUBMISSION=NAME", "Say whose a submission is.")] = None
    entrant: Annotated[Texts, flag("--entrant", "NAME", "A bot that connects with `bot --ladder`.")] = None
    roster: Annotated[bool, Option("--roster", help="Each member of the roster is such an entrant.")] = False
    standing: Annotated[bool, Option("--standing", help="Never end; bots may join and leave.")] = False
    pairs: Annotated[int | None, number(_PAIRS_HELP, min=1, max=constants.LADDER_MATCHES)] = None
    sprt: Annotated[
        str | None, flag("--sprt", "ELO0,ELO1", "Stop once the first bot is shown to be ELO0 or ELO1 ahead.")
    ] = None
    move_time: options.MoveTime = None
    clock: options.Clock = None
    time_margin: Annotated[str, flag("--time-margin", "TIME", "How late a move may be.")] = "50ms"
    name: Annotated[str | None, flag("--name", "NAME", "Use it again to go on.")] = None
    concurrency: Annotated[int | None, number("Matches at once.  [default: what the cores allow]", min=1, max=256)] = (
        None
    )
    seed: Annotated[int | None, number("For the openings.  [default: from the name]", min=0, max=2**53 - 1)] = None
    openings: Annotated[Path | None, flag("--openings", "FILE", "PGN, EPD, or a line of moves each.")] = None
    opening_order: Annotated[
        str, flag("--opening-order", "sequential|random", "Of that file; random follows from --seed.")
    ] = "sequential"
    win_score: Annotated[float | None, number("A win once both bots agree on such a lead.", min=1e-9, max=1e30)] = None
    draw_score: Annotated[float | None, number("A draw once both bots agree on no larger a lead.", min=0, max=1e30)] = (
        None
    )
    draw_plies: Annotated[int | None, number(_DRAW_PLIES_HELP, min=2, max=constants.MOVES)] = None
    draw_after: Annotated[int | None, number("Plies before such agreement counts.", min=0, max=constants.MOVES)] = None
    max_plies: Annotated[int | None, number("A draw at this length.", min=1, max=constants.MOVES)] = None
    memory: Annotated[
        str | None, flag("--memory", "SIZE", "For each local bot, such as 512M.  [default: 1G in a folder]")
    ] = None
    require: Annotated[str | None, flag("--require", "choose|evaluate", "The one function that files may use.")] = None
    anchor: Annotated[str | None, flag("--anchor", "NAME=ELO", "Fix one bot's rating.")] = None
    public: Annotated[bool, Option("--public", help="Let watchers see the bots' scores as they play.")] = False
    detach: Annotated[bool, Option("--detach", help="Leave it to the server and its workers, and return.")] = False
    submissions: Annotated[bool, Option("--submissions", help="With --detach, let students hand in bots.")] = False
    submission_options: Annotated[
        str | None, flag("--submission-options", "OPTIONS", "For each bot that is handed in, such as depth=4.")
    ] = None
    deadline: Annotated[str | None, flag("--deadline", "WHEN", f"For submissions. {moments.HELP}")] = None
    per_day: Annotated[int | None, number("Submissions that each may make in 24 hours.", min=1, max=1000)] = None
    dry_run: Annotated[bool, Option("--dry-run", help="Only say how many matches and hours are left.")] = False
    engine_log: options.EngineLog = None
    db: options.Database = None
    server: options.Server = None
    admin_token: options.AdminToken = None
    json: options.Json = False

    def __post_init__(self) -> None:
        if self.standing and (self.pairs or self.sprt):
            raise WrongUsage("a standing ladder pairs whoever is present, so it takes no --pairs or --sprt")
        if self.standing and self.dry_run:
            raise WrongUsage("a standing ladder never ends, so it has no --dry-run")
        if self.win_score is not None and math.isnan(self.win_score):
            raise WrongUsage("--win-score needs a number, such as 900")
        if self.draw_score is not None and math.isnan(self.draw_score):
            raise WrongUsage("--draw-score needs a number, such as 10")
        if self.draw_score is None and (self.draw_plies or self.draw_after):
            raise WrongUsage("--draw-plies and --draw-after are for a ladder with --draw-score")
        if self.opening_order not in ("sequential", "random"):
            raise WrongUsage(f"--opening-order is sequential or random, not {quoted(self.opening_order)}")
        if not self.submissions and (self.submission_options or self.deadline or self.per_day):
            raise WrongUsage("--deadline, --per-day and --submission-options are for a ladder with --submissions")
        if self.submissions and not self.detach:
            raise WrongUsage("--submissions needs --detach, since the server must run the bots that it is handed")
        if self.submissions and self.roster:
            raise WrongUsage("--roster is for bots that connect; with --submissions, the roster may hand in anyway")
        if self.detach and self.engine_log:
            raise WrongUsage("--engine-log is for engines on this machine, and a detached ladder's run on workers")


def read_organiser(flags: LadderFlags, scratch: Path) -> Organiser:
    """Read the flags, and refuse whatever can be refused before a server is reached. Zips are unpacked in `scratch`."""
    game = options.read_remote_game(flags.game)
    with as_wrong_usage(BadBot, "--require"):
        requires = None if flags.require is None else read_requirement(flags.require)
    rules = BotRules(_read_memory_mib(flags.memory), requires, on_workers=flags.detach)
    remote = [options.read_name(each, "--entrant") for each in flags.entrant or []]
    entrants = Entrants(game, Lineup(flags.bot or [], flags.against or [], remote, flags.assign or []), rules, scratch)
    for spec in entrants.specs.values() if flags.detach else ():
        portable_options(spec)
    request, size = _read_request(flags, game, entrants, rules), None
    if not flags.roster:  # whose members only the server knows
        with as_wrong_usage(ValueError):
            size = settings_of(request, game).size(entrants_of(request))
            if not (flags.standing or flags.submissions or entrants.classes):  # whose names may come from the roster
                require_anchor(request)
    openings = OpeningSupply(game, request, flags.openings, shuffled=flags.opening_order == "random")
    if openings.has_boards() and any(each.kind == "gtp" for each in entrants.specs.values()):
        raise WrongUsage("a GTP engine cannot be given a board; write the openings as lines of moves")
    source = read_source(flags.context, flags.db, flags.server, admin_token=flags.admin_token)
    engine_log = options.check_engine_log(flags.engine_log)
    return Organiser(source, game, request, size, entrants, openings, flags.roster, engine_log)


def _read_time(flags: LadderFlags, entrants: Entrants) -> TimeControl | None:
    """It may be left out if every bot has a clock of its own, or if none needs any."""
    if (time := options.read_time(flags.move_time, flags.clock)) is not None:
        return time
    specs = list(entrants.specs.values())
    if not (flags.standing or flags.roster or flags.submissions or entrants.remote):
        if specs and all(each.clock for each in specs):
            return read_time(specs[0].clock)
        if any(each.clock for each in specs):
            raise WrongUsage("give --clock or --move-time too, for the bots that have no clock= of their own")
        if all(each.limits_itself for each in specs):
            return None
    raise WrongUsage("give --move-time 100ms or --clock 10s+100ms, or give every bot depth= or nodes=")


def _read_request(flags: LadderFlags, game: Game, entrants: Entrants, rules: BotRules) -> requests.OpenLadder:
    time = _read_time(flags, entrants)
    name = options.read_name(flags.name or _default_name(game), "--name")
    pairs = flags.pairs or (_PAIRS_IN_A_TEST if flags.sprt else _PAIRS)
    shared = _read_submission_options(flags, game, rules)
    cores = entrants.cores_for_a_match(shared)
    return requests.OpenLadder(
        name=name,
        game=game.id,
        time=time,
        margin_ms=options.read_duration(flags.time_margin, "--time-margin", least_ms=0),
        seed=zlib.crc32(name_key(name).encode()) if flags.seed is None else flags.seed,
        entrants=entrants.listing(),
        pairs=None if flags.standing else pairs,
        openings=[],
        sprt=None if flags.sprt is None else _read_sprt(flags.sprt),
        win_score=flags.win_score,
        most_plies=flags.max_plies,
        draw_score=flags.draw_score,
        draw_plies=flags.draw_plies,
        draw_after=flags.draw_after or 0,
        public=flags.public,
        conditions={"memory": str(rules.memory_mib or "unset"), "require": rules.requires or "unset"},
        anchor=None if flags.anchor is None else _read_anchor(flags.anchor),
        concurrency=flags.concurrency if flags.detach else _concurrency(flags.concurrency, entrants, cores),
        detach=flags.detach,
        choose_openings=flags.detach and flags.openings is None,
        cores=min(cores, constants.WORKER_SLOTS),
        submissions=None if shared is None else _read_intake(flags, shared),
    )


def _read_submission_options(flags: LadderFlags, game: Game, rules: BotRules) -> BotSpec | None:
    if not flags.submissions:
        return None
    settings = split_options(flags.submission_options) if flags.submission_options else []
    with as_wrong_usage(BadBot, "--submission-options"):
        require_portable(settings)
    return rules.for_a_class("a submission", settings, game)


def _read_intake(flags: LadderFlags, shared: BotSpec) -> requests.Intake:
    deadline_ms = None if flags.deadline is None else moments.read_moment_ms(flags.deadline, "--deadline")
    return requests.Intake(options=options.for_the_wire(shared.text), deadline_ms=deadline_ms, per_day=flags.per_day)


def _concurrency(given: int | None, entrants: Entrants, each: int) -> int:
    """By default a match has the cores that `each` needs, and one more for the server and the hosts."""
    if not entrants.has_local():
        return given or _REMOTE_CONCURRENCY
    cores = os.cpu_count() or 1
    matches = given or max(1, cores // (each + 1))
    if each > 1 and matches * each > cores:
        note(f"The bots may think with {matches * each} threads at once, and this machine has {cores} cores.")
    return matches


def _default_name(game: Game) -> str:
    """Make a name of the game's, cut to fit, and the time to a hundredth of a second."""
    stamp = f"-{datetime.now():%Y%m%d-%H%M%S%f}"[:-4]
    letters = "".join(filter(is_name_character, unicodedata.normalize("NFC", game.name))).strip()
    if is_reserved(letters + stamp):
        letters = f"ladder-{letters}"
    return letters[: LONGEST_NAME - len(stamp)] + stamp


def _read_sprt(text: str) -> requests.Sprt:
    words = re.sub(r"[\s\[\]]", "", text.lower().replace("−", "-").replace("normalized", "normalised")).split(",")
    fields = dict(zip(("elo0", "elo1"), words, strict=False))
    fields |= {name: value for name, _, value in (word.partition("=") for word in words[2:])}
    model = fields.pop("model", "normalised")
    known = fields.keys() <= {"elo0", "elo1", "alpha", "beta"} and model in ELO_LIMITS
    if len(words) < 2 or not known or not all(re.fullmatch(_NUMBER, value) for value in fields.values()):
        raise WrongUsage(f"--sprt: {quoted(text)} is not like 0,5 or 0,5,model=logistic,alpha=0.05,beta=0.05")
    sprt = requests.Sprt.model_validate({"model": model, **fields}, strict=False)
    with as_wrong_usage(ValueError, "--sprt"):
        Sprt(**sprt.model_dump())
    return sprt


def _read_anchor(text: str) -> requests.Anchor:
    name, _, elo = (part.strip() for part in text.partition("="))
    if not re.fullmatch(_NUMBER, elo or "0") or abs(float(elo or 0)) > _LARGEST_ELO:
        raise WrongUsage(f"--anchor: {quoted(text)} is not like random=1000")
    return requests.Anchor(name=options.read_name(name, "--anchor"), elo=float(elo or 0))


def _read_memory_mib(text: str | None) -> int | None:
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,7}(?:\.[0-9]+)?) *(?:([mg])(?:i?b)?)?", text.strip().lower())
    mib = round(float(found[1]) * (1024 if found[2] == "g" else 1)) if found else 0
    if mib not in _MEMORY_MIB:
        raise WrongUsage(f"--memory: {quoted(text)} is not a size of {_MEMORY_MIB.start}M or more, such as 512M or 2G")
    return mib
