"""Pupils and their work as a file gives them, before they are matched to a class."""

from dataclasses import dataclass, field

from aesdesk.grading.names import shortened


@dataclass
class Entry:
    where: str
    name: str = ""
    school_id: str = ""
    email: str = ""
    other_ids: tuple[str, ...] = ()
    participant: str = ""  # Moodle's number, which holds for one assignment only
    text: str = ""  # empty when nothing was handed in
    earlier: list[str] = field(default_factory=list)  # older versions, oldest first
    row: int = -1  # the row's place in its sheet, counted from 0

    def __post_init__(self) -> None:
        self.name = shortened(self.name)

    @property
    def shown_id(self) -> str:
        return self.school_id or self.email or self.participant

    @property
    def texts(self) -> list[str]:
        return [text for text in (*self.earlier, self.text) if text]


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: str
