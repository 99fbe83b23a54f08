"""Chooses moves for `search`, `mcts`, `random` and a user's file, in whichever process it is made."""

import math
import random
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ..games import BrokenGame, Game, State, load_game
from ..games.catalog import without_seed
from ..games.contract import depends_on_history
from ..games.fast.position import Position
from ..games.fast.vector import VectorPosition
from ..games.native.errors import HandedBack, NotTranslated
from ..games.native.packing import PackedBuild
from ..games.native.positions import NativeRules, best_position, best_vector_position, learned_position, with_fallback
from ..games.user.adapter import AdaptedPosition, NotANumber
from ..games.user.scoring.margins import MarginScale
from .book import entries
from .levels import Handicap
from .parallel import team_of
from .pasts import Pasts
from .search.algorithms import Algorithm, best_suited, objection
from .search.alphabeta import Mode, Search
from .search.chance.deepening import think_with_chance
from .search.chance.expectiminimax import Expectiminimax
from .search.deepening import Report, think
from .search.montecarlo.pooling import Pool
from .search.montecarlo.report import MonteCarloReport
from .search.montecarlo.reuse import KeptSearch
from .search.montecarlo.thinking import think_monte_carlo
from .search.multiplayer.deepening import think_maxn
from .search.multiplayer.maxn import MaxN
from .search.multiplayer.paranoid import Paranoid
from .search.multiplayer.vector_table import VectorTable
from .search.root_scores import MoveScore, RootSearch, score_moves
from .search.stopping import Limit, Stopwatch
from .search.table import TranspositionTable
from .search.unevaluated import think_without_evaluation
from .skill import Form, Judgement, form_in
from .spec import BotSpec
from .translating.here import native_rules
from .turn import Answer, BookEntry, Turn
from .user.loader import BotFunctions, load_bot_file, run_choose

if TYPE_CHECKING:
    from ..games.learning.weights import Weights
    from .parallel.follower import Follower

P = TypeVar("P", bound=Position)

OnDepth = Callable[[Report], None]
Interrupted = Callable[[int], bool]  # is told the nodes visited so far, and stops the search by returning true


def _ignore(_: object) -> None:
    pass


class MoveChooser:
    def __init__(self, spec: BotSpec) -> None:
        """Raises `Forfeit` if a user's file does not load."""
        functions = load_bot_file(spec.path, spec.folder, spec.requires) if spec.path else BotFunctions()
        self._spec = spec
        self._choose, self._evaluate = functions
        self.searches = spec.kind != "random" and self._choose is None
        table_mib = spec.hash_mib if self.searches and spec.kind != "mcts" else 0
        self._team = team_of(spec.threads if self.searches else 1, table_mib)
        self._table = self._team.table if self._team else TranspositionTable(table_mib)
        self._vectors = VectorTable(spec.hash_mib)
        self._monte_carlo = KeptSearch(spec.hash_mib)
        self._searched: Position | None = None  # the position of the latest search
        self._scales: defaultdict[str, MarginScale] = defaultdict(MarginScale)  # by game, for the table's entries
        self._pasts = Pasts()
        self._judgements: defaultdict[int, Judgement] = defaultdict(Judgement)  # by the salt of a game and a skill
        self._translations: dict[str, NativeRules] = {}  # by a game's id less its seed, and by its name
        self._weights: dict[str, Weights] = {}  # by a game's id less its seed

    def use_weights(self, game_id: str, weights: "Weights") -> None:
        """Search this game with a learned evaluation from now on. Call it before the game is translated."""
        self._end_followers()
        self._weights[without_seed(game_id)] = weights

    def translate(self, game: Game) -> None:
        """Search this game as machine code from now on, if that can be done. Its first use takes seconds."""
        if self.searches and (native := native_rules(game, self._spec, self._evaluate)):
            self._use(game, native)

    def load_builds(self, builds: Mapping[str, str]) -> list[str]:
        """Do the same with what `Builds.encoded` gave in another process. Returns the games whose builds do not fit."""
        return [game_id for game_id, text in builds.items() if not self._load(load_game(game_id), text)]

    def _load(self, game: Game, text: str) -> bool:
        from ..games.native.loading import load  # a bot for built-in games has no need of it

        try:
            self._use(game, load(PackedBuild.decode(text), game.initial, self._evaluate))
        except NotTranslated:
            return False
        return True

    def why_handed_back(self, game_id: str) -> str | None:
        """Say why the translation of this game last left a search to Python, if it ever has."""
        return native.why_handed_back if (native := self._native(game_id)) else None

    def _use(self, game: Game, native: NativeRules) -> None:
        if native.has_evaluation or without_seed(game.id) in self._weights or self._spec.kind == "mcts":
            self._end_followers()
            self._translations[without_seed(game.id)] = native
            self._translations.setdefault(game.name, native)

    def _native(self, game_id: str) -> NativeRules | None:
        """For options that it was not told of, any translation of the same file will do."""
        return self._translations.get(without_seed(game_id)) or self._translations.get(game_id.partition(",")[0])

    def line_searched(self) -> list[str]:
        """After a user's code has failed in a search, return the moves that led there from the turn's position."""
        return self._searched.line() if isinstance(self._searched, AdaptedPosition) else []

    def forget(self) -> None:
        """Empty the tables, so that a match does not depend on those before it."""
        self._end_followers()
        self._table.clear()
        self._vectors.clear()
        self._monte_carlo.clear()
        self._scales.clear()
        self._pasts.clear()
        self._judgements.clear()
        self._start_followers()

    def answer(
        self, state: State, turn: Turn, offer: Callable[[Answer], None] = _ignore, stop: Interrupted | None = None
    ) -> Answer:
        """Choose a move in the bot's own way. `offer` is given each better move as it is found."""
        if form := self._form(turn):
            return self._answer_in_form(form, state, turn, offer, stop)
        if self._spec.plays_at_random(turn.game):
            return Answer(random.choice(turn.legal))
        if self._choose is not None:
            return run_choose(self._choose, state, turn, offer)
        report, entry = self.search_with_book(state, turn, lambda each: offer(Answer(each.move, each.info())), stop)
        return Answer(report.move, report.info(), entry)

    def ponder(self, state: State, turn: Turn, stop: Interrupted) -> None:
        """Search an opponent's position, only for what that leaves in the table or the tree."""
        if self.searches:
            self.search(state, turn, stop=stop)

    def _form(self, turn: Turn) -> Form | None:
        skill = turn.skill or self._spec.skill
        return form_in(turn.match, turn.seat, skill) if skill else None

    def _handicap(self, turn: Turn) -> Handicap:
        form = self._form(turn)
        return Handicap(nodes=form.nodes_for_a_move()) if form else self._spec.handicap(turn.game)

    def _answer_in_form(
        self, form: Form, state: State, turn: Turn, offer: Callable[[Answer], None], stop: Interrupted | None
    ) -> Answer:
        """Search as usual, and then judge every move as far ahead as that got. With no time for it, its move stands."""
        started_s = time.perf_counter()
        report = self.search(state, turn, lambda each: offer(Answer(each.move, each.info())), stop)
        if not form.error or len(turn.legal) == 1:
            return Answer(report.move, report.info())

        def attempt(native: NativeRules | None) -> dict[str, MoveScore] | None:
            limit = Limit(hard_ms=turn.hard_ms).after((time.perf_counter() - started_s) * 1000)
            position, deepen = self._deepening(state, turn, native, self._spec.algorithm or best_suited(state))
            stopwatch = Stopwatch(limit, stop, slow_nodes=position.may_be_slow)
            with self._blaming_evaluation():
                return score_moves(_tree_of(deepen, stopwatch), max(report.depth, 1))

        scored, move = with_fallback(self._native(turn.game), attempt)[0], report.move
        if scored is not None:
            move = self._judgements[_salt(turn)].pick(_with_visits(scored, report), report.move, form.error)
        return Answer(move, report.info() if move == report.move else {"depth": report.depth, "nodes": report.nodes})

    def search_with_book(
        self, state: State, turn: Turn, on_depth: OnDepth = _ignore, stop: Interrupted | None = None
    ) -> tuple[Report, BookEntry | None]:
        """Search on from the turn's book entry, if any. It also gives a better entry, if the turn asks for one."""
        if not (turn.book_entry or turn.remember) or depends_on_history(state):
            return self.search(state, turn, on_depth, stop), None
        has_branches = best_suited(state) == "alphabeta" and not state.has_chance
        stored = None
        if turn.book_entry is not None:
            stored = entries.report_of(turn.book_entry)
            on_depth(stored)
            if _is_final(stored) or stored.depth >= (self._spec.handicap(turn.game).depth or math.inf):
                return stored, None
            if has_branches:
                with suppress(HandedBack):
                    position = self._judged(best_position(state, self._native(turn.game)), turn)
                    entries.restore_branches(turn.book_entry, position, self._table, _salt(turn))

        finished: list[Report] = []  # Only a depth that was searched to its end is fit for the book.

        def on_finished_depth(report: Report) -> None:
            if stored is None or _is_better(report, stored):
                finished.append(report)
                on_depth(report)

        report = self.search(state, turn, on_finished_depth, stop)
        if stored is not None and not _is_better(report, stored):
            return replace(stored, nodes=report.nodes, ms=report.ms, native=report.native), None
        if finished and turn.remember:
            with suppress(HandedBack):
                searched = self._judged(self._searched, turn) if has_branches and self._searched else None
                return report, entries.entry_of(finished[-1], searched, self._table, _salt(turn))
        return report, None

    def search(self, state: State, turn: Turn, on_depth: OnDepth = _ignore, stop: Interrupted | None = None) -> Report:
        """If translated rules hand it back, Python has the time that is left. Their move stands until it catches up."""
        self._start_followers()
        handicap, started_s = self._handicap(turn), time.perf_counter()
        limit = Limit(handicap.depth, handicap.nodes, turn.soft_ms, turn.hard_ms)
        latest: Report | None = None

        def attempt(native: NativeRules | None) -> Report:
            earlier, spent_ms = latest, (time.perf_counter() - started_s) * 1000

            def best_of(report: Report) -> Report:
                best = earlier if earlier is not None and _is_ahead(earlier, report) else report
                return replace(best, ms=round(spent_ms + report.ms, 3), native=native is not None)

            def on_report(report: Report) -> None:
                nonlocal latest
                if earlier is None or not _is_ahead(earlier, report):
                    on_depth(latest := best_of(report))

            search = partial(self._search, state, turn, native)
            if self._team and not (self._has_evaluation(state, turn) and self._spec.why_threads_idle(state)):
                search = partial(self._team.lead, (turn, native is not None), search)
            return best_of(search(limit.after(spent_ms), on_report, stop))

        return with_fallback(self._native(turn.game), attempt)[0]

    def _search(
        self,
        state: State,
        turn: Turn,
        native: NativeRules | None,
        limit: Limit,
        on_depth: OnDepth,
        stop: Interrupted | None,
    ) -> Report:
        algorithm = self._spec.algorithm or best_suited(state)
        if why := objection(algorithm, state):
            raise ValueError(why)
        started_s = time.perf_counter()

        def time_left() -> Limit:
            return limit.after((time.perf_counter() - started_s) * 1000)

        position, deepen = self._deepening(state, turn, native, algorithm)
        with self._blaming_evaluation():
            if self._has_evaluation(state, turn):
                if deepen.func is think:
                    deepen = partial(deepen, team=self._team)
                return deepen(time_left(), on_depth=on_depth, interrupted=stop)
            with self._monte_carlo.at(position, _origin(turn, native), turn.moves) as tree:
                pool = Pool(tree, self._team.findings) if self._team else None
                if self._spec.kind == "mcts":
                    return think_monte_carlo(tree, time_left(), on_depth, stop, pool)
                return think_without_evaluation(deepen, tree, time_left(), on_depth, stop, pool)

    @contextmanager
    def _blaming_evaluation(self) -> Iterator[None]:
        try:
            yield
        except NotANumber as error:
            if self._evaluate is None:
                raise BrokenGame(f"the game's {error}") from None
            raise TypeError(str(error)) from None

    def _judged(self, position: P, turn: Turn) -> P | VectorPosition:
        """The position with the game's learned weights, if the bot has any. They give it other keys."""
        weights = None if self._spec.kind == "mcts" else self._weights.get(without_seed(turn.game))
        return learned_position(position, weights) if weights else position

    def _has_evaluation(self, state: State, turn: Turn) -> bool:
        """Whether the bot judges unfinished positions. If not, it plays them out."""
        is_written = self._evaluate is not None or type(state).evaluate is not State.evaluate
        return self._spec.kind != "mcts" and (is_written or without_seed(turn.game) in self._weights)

    def _deepening(
        self, state: State, turn: Turn, native: NativeRules | None, algorithm: Algorithm
    ) -> tuple[Position, partial[Report]]:
        """The position to search, and the form of `think` that searches it with `algorithm`."""
        scale, salt = self._scales[turn.game], _salt(turn)

        def judged(position: P) -> P | VectorPosition:
            self._pasts.tell(position, state, turn)
            self._searched = position
            return self._judged(position, turn)

        if state.has_chance:
            vector = judged(best_vector_position(state, native, self._evaluate))
            kind = MaxN if algorithm == "maxn" and state.players > 1 else Expectiminimax
            return vector, partial(think_with_chance, kind, vector, table=self._vectors, salt=salt)
        if algorithm == "maxn":
            vector = judged(best_vector_position(state, native, self._evaluate))
            is_blind = not self._has_evaluation(state, turn)
            return vector, partial(think_maxn, vector, table=self._vectors, salt=salt, prefers_endings=is_blind)
        if algorithm == "paranoid" and best_suited(state) != "alphabeta":
            vector = judged(best_vector_position(state, native, self._evaluate, scale))
            return vector, partial(think, Paranoid(vector, state.turn), table=self._table, salt=salt)
        position = judged(best_position(state, native, self._evaluate, scale))
        return position, partial(think, position, table=self._table, salt=salt)

    def _start_followers(self) -> None:
        if self._team:
            self._team.start(self._follow, self._scales)

    def _end_followers(self) -> None:
        """They are copies of this chooser, and would not see a change to it."""
        if self._team:
            self._team.close()

    def _follow(self, job: tuple[Turn, bool], follower: "Follower") -> None:
        """Set up the leader's search again, in a follower's process."""
        turn, is_native = job
        state, native = self._pasts.state_of(turn), self._native(turn.game) if is_native else None
        position, deepen = self._deepening(state, turn, native, self._spec.algorithm or best_suited(state))
        if self._has_evaluation(state, turn):
            return follower.search(*deepen.args, **deepen.keywords)
        with self._monte_carlo.at(position, _origin(turn, native), turn.moves, follower.number) as tree:
            follower.simulate(tree)


def _tree_of(deepen: partial[Report], stopwatch: Stopwatch) -> RootSearch:
    """The search that one of the forms of `think` would run."""
    kind = {think: Search, think_maxn: MaxN}.get(deepen.func) or deepen.args[0]
    tree: RootSearch = kind(
        deepen.args[-1], deepen.keywords["table"], Mode.FULL, stopwatch.poll, deepen.keywords["salt"]
    )
    return tree


def _with_visits(scored: dict[str, MoveScore], report: Report) -> dict[str, MoveScore]:
    """Without an evaluation, a move that is not seen to win or lose is as good as the simulations have favoured it."""
    candidates = report.candidates if isinstance(report, MonteCarloReport) else ()
    return scored | {each.move: MoveScore(0, each.visits) for each in candidates if not scored[each.move].result}


def _is_final(report: Report) -> bool:
    """Whether more search has nothing to add. A win that is proved but only a bound may yet be bettered."""
    return report.proved and report.bound is None


def _is_better(report: Report, stored: Report) -> bool:
    return _is_final(report) or _is_ahead(report, stored)


def _is_ahead(report: Report, other: Report) -> bool:
    return not _is_final(other) and (report.proved, report.depth) > (other.proved, other.depth)


def _origin(turn: Turn, native: NativeRules | None) -> Hashable:
    return turn.game, turn.start, turn.skill, native and native.library


def _salt(turn: Turn) -> int:
    """Keeps the keys of different games apart in one table, and keeps what one skill has seen from another."""
    return zlib.crc32(turn.game.encode(), turn.skill or 0)
