"""Taking pupils' names out of what goes to a colleague."""

import re
from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from aesdesk.grading.names import name_words
from aesdesk.grading.records import Pupil
from aesdesk.grading.showing import BLOT, Blotter

REMOVED = "[name]"
Record = TypeVar("Record")
_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_RUN = re.compile(rf"{BLOT}+(?:(?:,? |[-_.]){BLOT}+)*")


class NameRemover:
    """One marker stands for a whole name, so that not even its length is given away."""

    def __init__(self, pupils: Iterable[Pupil], others: str = "") -> None:
        """`others` are more names as the teacher typed them, such as nicknames."""
        known = list(pupils)
        more = [Pupil(0, 0, "", school_id=id_) for pupil in known for id_ in pupil.other_ids]
        more += [Pupil(0, 0, name) for name in re.split(r"[,;\n]", others)]
        self._blotter = Blotter([*known, *more])
        self._full_names = {frozenset(name_words(pupil.name)) for pupil in known}

    def __call__(self, text: str) -> str:
        """Without any part of a name, any id or any email address."""
        return self._without(_EMAIL.sub(REMOVED, text), whole_only=False)

    def from_task(self, record: Record) -> Record:
        """Full names only: a pupil called Juliet must not take the heroine out of the source."""
        value: Any = record
        if isinstance(value, str):
            value = self._without(value, whole_only=True)
        elif isinstance(value, tuple):
            value = tuple(map(self.from_task, value))
        elif is_dataclass(value) and not isinstance(value, type):
            parts = {
                field.name: self.from_task(getattr(value, field.name)) for field in fields(value)
            }
            value = replace(value, **parts)
        return value

    def _without(self, text: str, whole_only: bool) -> str:
        # The blotter's own sign may be in the text already, as a bullet.
        covered, parts, done = self._blotter(text.replace(BLOT, "*")), [], 0
        for run in _RUN.finditer(covered):
            if not whole_only or self._is_full_name(text[slice(*run.span())]):
                parts += [text[done : run.start()], REMOVED]
                done = run.end()
        return "".join(parts) + text[done:]

    def _is_full_name(self, found: str) -> bool:
        words = set(name_words(found))
        return any(len(words & name) > 1 for name in self._full_names)
