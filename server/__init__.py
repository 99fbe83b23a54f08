"""The server. It referees matches, and never searches or runs a player's code. `app` puts it together.

A move goes from `net.socket` through `session` and `dispatch` to its `play.referee`, which asks the pure `play.match`,
commits to the journal, and broadcasts. `play.clock` charges the time, and `accounts` checks a hello's token.
"""
