"""Telling a fault in one piece of work, which must hold up no other, from trouble that stops all of it."""

import traceback
from collections.abc import Callable
from pathlib import Path

from mailbot.store.trouble import StoreTrouble


def fault_in(work: Callable[[], object]) -> Exception | None:
    """Do the work, and return what it raised. Trouble with the database is not its fault, and is raised on."""
    try:
        work()
    except StoreTrouble:
        raise
    except Exception as fault:
        return fault
    return None


def describe_fault(fault: Exception) -> str:
    """The error's own message is left out, as it may quote a mail."""
    frames = traceback.extract_tb(fault.__traceback__)[-3:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return f"A fault in the bot: {type(fault).__name__} at {places}."
