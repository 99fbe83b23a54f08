"""A bot with its own alpha-beta and iterative deepening, for any zero-sum game for two. It averages over a roll.

plyhall ladder examples/isolation.py --bot examples/alphabeta_bot.py --bot random --move-time 100ms
"""

from math import inf

WIN = 1e9  # beyond any estimate


class OutOfTime(Exception):
    pass


def choose(state, clock):
    seat = state.turn

    def value(state, depth, alpha, beta):
        """For `seat`. At or below alpha it is only an upper bound, and at or above beta a lower one."""
        nonlocal guessed
        if clock.remaining_ms() <= 0:
            raise OutOfTime
        if state.is_over():  # a quick win is the better one, but an average needs true sizes
            return state.utility(seat) * (1 if state.has_chance else WIN + depth)
        if depth == 0:
            guessed = True
            return state.evaluate(seat)
        if chances := state.chances():  # every outcome needs its exact value, so the window starts afresh
            total = sum(weight * value(state.play(each), depth - 1, -inf, inf) for each, weight in chances.items())
            return total / sum(chances.values())
        for move in state.moves():
            score = value(state.play(move), depth - 1, alpha, beta)
            if state.turn == seat:  # ask, since in some games a seat moves twice
                alpha = max(alpha, score)
            else:
                beta = min(beta, score)
            if alpha >= beta:  # the other seat has something better earlier, and will not come here
                break
        return alpha if state.turn == seat else beta

    moves = list(state.moves())
    yield moves[0]  # something to play, however short the time
    for depth in range(200):
        best, alpha, guessed = moves[0], -inf, False
        try:
            for move in moves:
                if (score := value(state.play(move), depth, alpha, inf)) > alpha:
                    best, alpha = move, score
        except OutOfTime:
            return
        yield best
        if not guessed:  # every line reached the end
            return
        moves.remove(best)
        moves.insert(0, best)  # the best move first makes the next depth prune more
