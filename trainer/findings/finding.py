"""The one kind of record for what is found in a text."""

from dataclasses import dataclass
from enum import StrEnum

from trainer.text.words import Span


class Family(StrEnum):
    FLAG = "flag"  # a reason to read a piece closely
    ERROR = "error"
    PART = "part"  # of an argument
    POINT = "point"  # of a summary or a mark scheme


class Decision(StrEnum):
    OPEN = ""
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class Finding:
    """Spans count code points. One whose start is its end marks where something is missing."""

    family: Family
    kind: str
    spans: tuple[Span, ...]  # none for a finding about the whole text
    producer: str  # what found it, with a version
    detail: str = ""  # its meaning depends on the family, such as an error's fix
    amount: float = 0  # how sure, or how much of the text
    decision: Decision = Decision.OPEN  # the teacher's


def flag(kind: str, spans: tuple[Span, ...] = (), detail: str = "", amount: float = 0) -> Finding:
    return Finding(Family.FLAG, kind, spans, "checks-1", detail, amount)
