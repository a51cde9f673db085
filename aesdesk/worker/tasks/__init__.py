"""The functions that answer requests. The models' libraries load here, never in the window."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from aesdesk.worker.requests import Item, Request, Result
from trainer.job import Job

Handler = Callable[[Any, Job, Callable[[Item], None]], Result]
HANDLERS: dict[type, Handler[Any, Any]] = {}


def answers(kind: type[Request[Result, Item]]) -> Callable[[Handler[Item, Result]], None]:
    """Registers a handler, and has mypy hold it to the result and items that its request names."""

    def register(handler: Handler[Item, Result]) -> None:
        HANDLERS[kind] = handler

    return register


def answer(request: Request[Result, Item], job: Job, send: Callable[[Item], None]) -> Result:
    import_module(f"{__name__}.{type(request).__module__.rpartition('.')[2]}")
    result: Result = HANDLERS[type(request)](request, job, send)
    return result
