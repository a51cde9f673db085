"""A gradebook as it may be shown: with Hide Names on, no name is, not even in a text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.names import name_words, shortened
from aesdesk.grading.records import Pupil, Submission

BLOT = "•"
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff]|['’](?![sS]\b)(?=\w))*")
# Blotting out every "will" in a piece would tell the teacher that it is Will's.
_ALSO_WORDS = frozenset(
    "will may mark hope grace faith joy bill art chance page rose summer sky young long little "
    "best good white black brown green day price king park wood hall bell cook hill rich man "
    "he an do so to no in on my can the you pupil student sample".split()
)


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")


class Blotter:
    """Covers names and ids letter for letter, so that every span of a text stays where it is."""

    def __init__(self, pupils: Iterable[Pupil]) -> None:
        self._words: set[str] = set()
        self._literals: set[str] = set()
        for pupil in pupils:
            words = [word for word in name_words(shortened(pupil.name)) if len(word) > 1]
            self._words.update(map(_folded, [*words, "".join(words), "".join(words[::-1])]))
            # Chinese, Japanese and Thai put no spaces round a name.
            self._literals.update(w for w in words if w.isalpha() and w.upper() == w)
            self._literals.update(i for i in (pupil.school_id, pupil.email) if len(i) >= 4)

    def __call__(self, text: str) -> str:
        found = [match for match in _WORD.finditer(text) if _folded(match[0]) in self._words]
        starts, ends = {match.start() for match in found}, {match.end() for match in found}
        covered = list(text)
        for match in found:
            (start, end), word = match.span(), match[0]
            in_full_name = end + 1 in starts or start - 1 in ends
            if in_full_name or word not in _ALSO_WORDS:
                covered[start:end] = BLOT * len(word)
        for literal in filter(text.__contains__, self._literals):
            for match in re.finditer(re.escape(literal), text):
                covered[slice(*match.span())] = BLOT * len(literal)
        return "".join(covered)


def unblotted(edited: str, shown: str, original: str) -> str:
    """`edited` was made from `shown`, which is `original` blotted. Gives it its names back."""
    if shown == original:
        return edited
    steps = SequenceMatcher(None, shown, edited, autojunk=False).get_opcodes()
    return "".join(original[a:b] if how == "equal" else edited[c:d] for how, a, b, c, d in steps)


@dataclass(frozen=True)
class Showing:
    book: Gradebook
    hide_names: bool = False

    def name(self, submission: Submission) -> str:
        if self.hide_names:
            # Scrambled, so that the number does not give away a place on the roster.
            return f"Pupil {submission.id * 7919 % 100_003:05}"
        name = shortened(submission.pupil.name)
        if len(namesakes := self._by_name.get(name.casefold(), [])) < 2:
            return name
        return f"{name} ({self._difference(submission.pupil, namesakes)})"

    def text(self, text: str, *others: Pupil) -> str:
        """Any text that may hold a name. `others` are pupils from outside this gradebook."""
        if not self.hide_names:
            return text
        return Blotter(others)(self._blotter(text)) if others else self._blotter(text)

    def sort_key(self, submission: Submission, by_surname: bool) -> list[str]:
        """The surname is what stands before a comma, or else the last word."""
        name = self.name(submission) if self.hide_names else shortened(submission.pupil.name)
        if by_surname and "," in name:
            return list(map(_folded, name.replace(",", " ").split()))
        words = list(map(_folded, name_words(name)))
        return words[-1:] + words[:-1] if by_surname else words

    def mentions(self, submission: Submission, text: str, wanted: str) -> bool:
        """For a search, which must not give away a hidden name either."""
        pupil = submission.pupil
        ids = "" if self.hide_names else f"{pupil.school_id} {pupil.email}"
        if wanted in f"{self.name(submission)} {ids}".casefold():
            return True
        return wanted in text.casefold() and wanted in self.text(text).casefold()

    @cached_property
    def _blotter(self) -> Blotter:
        return Blotter(submission.pupil for submission in self.book.submissions)

    @cached_property
    def _by_name(self) -> dict[str, list[Pupil]]:
        pupils: dict[str, list[Pupil]] = {}
        for submission in self.book.submissions:
            name = shortened(submission.pupil.name).casefold()
            pupils.setdefault(name, []).append(submission.pupil)
        return pupils

    def _difference(self, pupil: Pupil, namesakes: list[Pupil]) -> str:
        others = [other for other in namesakes if other.id != pupil.id]
        # A narrow list keeps the end of a name, and a school's emails all end alike.
        for own in (pupil.shown_id.partition("@")[0], pupil.shown_id):
            if own and all(own not in (o.shown_id, o.shown_id.partition("@")[0]) for o in others):
                return shortened(own)
        if all(other.class_id != pupil.class_id for other in others):
            return self.book.class_names.get(pupil.class_id, "another class")
        return str(1 + sum(other.id < pupil.id for other in others))
