from dataclasses import dataclass

from trainer.text.words import Span


@dataclass(frozen=True)
class Flag:
    """A reason to read a piece of work closely. It never changes a score."""

    kind: str
    reason: str
    passages: tuple[Span, ...] = ()
