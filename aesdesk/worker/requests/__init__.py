"""What the worker can be asked to do, as plain data that loads no model library.

The function that answers a request is in the module of the same name under `tasks`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

Result = TypeVar("Result")
Item = TypeVar("Item")


class Request(Generic[Result, Item]):
    """Ends with a `Result`. Each `Item` sent on the way is worth keeping if it goes no further."""


@dataclass(frozen=True)
class Model:
    """A scorer, and how to run it."""

    path: Path
    device: str
    kept: Path | None  # the folder of readings
