import traceback
from pathlib import Path


class UserError(Exception):
    """A problem that the user can mend. The message says what happened and what to do."""


class Cancelled(Exception):
    """The user stopped the job."""


def describe_unexpected(error: BaseException) -> str:
    """Where it went wrong, but not the error's own words, which could quote a pupil."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    reason = error.strerror if isinstance(error, OSError) else None
    return (
        f"Something went wrong ({reason or type(error).__name__} at {places}). "
        "Your saved work is safe. Try again, and report this if it comes back."
    )
