"""Progress, on stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from trainer.job import Job


class _Reporter(Job):
    def __init__(self, bars: Any) -> None:
        self._bars, self._bar = bars, bars.add_task("Starting", total=None)

    def progress(self, done: int, total: int, stage: str) -> None:
        self._bars.update(self._bar, completed=done, total=total or None, description=stage)

    def partial(self, result: Any) -> None:
        self.notice(
            "Epoch {epoch}: loss {loss:.4f}, dev QWK {qwk:.3f}, dev MSE {mse:.4f}".format(**result)
        )

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr)


@contextmanager
def reporting() -> Iterator[Job]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bars:
        yield _Reporter(bars)
