"""The match record, and the files that hold matches."""

from .match import MatchRecord, PlyRecord, Reason, Result

__all__ = ["MatchRecord", "PlyRecord", "Reason", "Result"]
