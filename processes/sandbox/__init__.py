"""Confines a child process on Linux, with no privileges. docs/explanation/security.md says what that protects."""

from .confinement import Confinement
from .sandbox import Sandbox, why_unavailable

__all__ = ["Confinement", "Sandbox", "why_unavailable"]
