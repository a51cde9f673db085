import re
import traceback
from pathlib import Path

# torch and ONNX Runtime have no one class for it, and their words differ with system and device.
_OUT_OF_MEMORY = re.compile(
    "out ?of ?memory|not enough memory|allocate memory|bad[ _]alloc|invalid buffer size"
    "|_alloc_failed|WinError (8|14|1455)]",
    re.IGNORECASE,
)


class UserError(Exception):
    """A problem that the user can mend. The message says what happened and what to do."""


class Cancelled(Exception):
    """The user stopped the job."""


def is_out_of_memory(error: BaseException) -> bool:
    words = f"{type(error).__name__}: {error}"
    return isinstance(error, MemoryError) or bool(_OUT_OF_MEMORY.search(words))


def describe_unexpected(error: BaseException) -> str:
    """Where it went wrong, but not the error's own words, which could quote a pupil."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    reason = error.strerror if isinstance(error, OSError) else None
    return (
        f"Something went wrong ({reason or type(error).__name__} at {places}). "
        "Your saved work is safe. Try again, and report this if it comes back."
    )
