"""Running matches.

`match`, `terms`, `clock`, `results` and `replay` are pure: they know neither storage nor the wire. A `referee` commits
and announces each change of one match, and the `registry` holds the referees.
"""
