"""Whether a user's rules are to run as machine code in this process at all."""

import os
import sys
from importlib.util import find_spec

VARIABLE = "PLYHALL_NATIVE"


def is_switched_on() -> bool:
    """Raises `ValueError`, with a message that is fit to show a user."""
    value = os.environ.get(VARIABLE) or "on"
    if value.strip().lower() not in ("on", "off"):
        raise ValueError(f"{VARIABLE} is on or off, not {value!r:.60}")
    return value.strip().lower() == "on"


def bridge_file() -> str | None:
    """The compiled module that holds the runtime, if this installation has one."""
    found = find_spec(f"{__package__}.bridge.position")
    return found.origin if found else None


def why_switched_off() -> str | None:
    if not is_switched_on():
        return f"{VARIABLE} is off"
    if bridge_file() is None:
        return "that is not done on Windows" if sys.platform == "win32" else "plyhall was installed with no C compiler"
    return "a debugger is running" if _is_debugged() else None


def _is_debugged() -> bool:
    """From Python 3.12 on, a debugger may use `sys.monitoring` in place of a trace function."""
    monitoring = getattr(sys, "monitoring", None)
    return sys.gettrace() is not None or bool(monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID))
