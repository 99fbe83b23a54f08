"""The match record."""

from .match import MatchRecord, PlyRecord, Reason, Result

__all__ = ["MatchRecord", "PlyRecord", "Reason", "Result"]
