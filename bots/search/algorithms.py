"""Which search suits which game."""

import os
from typing import Literal, get_args

from ...games import State

Algorithm = Literal["alphabeta", "maxn", "paranoid"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)

MOST_THREADS = 64 if hasattr(os, "fork") else 1


def best_suited(state: State) -> Algorithm:
    """In a game with chance, each stands for its form that averages over rolls."""
    return "alphabeta" if state.players == 2 and state.zero_sum else "maxn"


def objection(algorithm: Algorithm, state: State) -> str | None:
    """Say why `algorithm` would give wrong answers in this game, if it would."""
    if algorithm == "paranoid" and state.players == 1:
        return "a paranoid search needs an opponent, and this game has one seat; use algorithm=maxn"
    if algorithm == "alphabeta" and best_suited(state) != "alphabeta":
        trait = {1: "has one seat", 2: "is not zero-sum"}.get(state.players, f"has {state.players} seats")
        way_out = "algorithm=maxn" if state.players == 1 else "algorithm=maxn or algorithm=paranoid"
        return f"alpha-beta is right only in a zero-sum game for two, and this one {trait}; use {way_out}"
    return None


def objection_to_threads(threads: int, algorithm: Algorithm, state: State) -> str | None:
    """Say why `algorithm` cannot use so many threads in this game, if it cannot."""
    if threads > 1 and state.has_chance:
        return "the search of a game with chance uses only one thread"
    if threads > 1 and algorithm == "maxn":
        return "max^n uses only one thread"
    return None
