"""Runs a user's rules in confined processes, and stands in for them in this one.

`game` and `state` are the stand-ins, and they put questions through `asking`. `pool` shares the questions among
processes, `process` is one of those as its parent sees it, and `child` is the program that it runs.
"""
