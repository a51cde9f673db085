"""What a reader of a document sees. Text that nobody sees must not be scored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

WHITE = (1.0, 1.0, 1.0)
SMALLEST_POINTS = 3
_FAINTEST = 0.1  # the least difference from the background, in any of red, green and blue

Colour = Sequence[float]


@dataclass(frozen=True)
class Document:
    text: str
    hidden: str = ""  # what was left out because it cannot be seen
    encoding: str = ""  # what a text file was read as, if it is not Unicode


@dataclass(frozen=True)
class Look:
    """The formatting that can hide text. Colours are as CSS or Word writes them."""

    hidden: bool = False
    colour: str = ""
    background: str = "white"
    points: float = 12

    @property
    def is_seen(self) -> bool:
        if self.hidden or self.points < SMALLEST_POINTS or self.colour == "transparent":
            return False
        ink, paper = _colour(self.colour), _colour(self.background)
        return not (ink and paper and blends(ink, paper))


def blends(ink: Colour, paper: Colour) -> bool:
    return all(abs(a - b) < _FAINTEST for a, b in zip(ink, paper, strict=True))


def points_in(size: str, otherwise: float) -> float:
    given = re.fullmatch(r"(\d*\.?\d+)(?:pt|px)|(0)\D*", size)
    return float(given[1] or given[2]) if given else otherwise


def _colour(written: str) -> Colour | None:
    written = {"white": "fff", "black": "000"}.get(written, written).lstrip("#")
    if re.fullmatch(r"[0-9a-fA-F]{3}", written):
        written = "".join(digit * 2 for digit in written)
    if re.fullmatch(r"[0-9a-fA-F]{6}", written):
        return [part / 255 for part in bytes.fromhex(written)]
    parts = re.match(r"rgba?\((\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})", written)
    return [int(part) / 255 for part in parts.groups()] if parts else None


class Paragraphs:
    """Collects a document's text, with what is unseen apart."""

    def __init__(self) -> None:
        self._done: list[str] = []
        self._open: list[str] = []
        self._boxed: list[str] = []
        self._hidden: list[str] = []

    def add(self, text: str | None, look: Look) -> None:
        if text and (look.is_seen or text.isspace()):
            self._open.append(text)
        elif text:
            # White letters are also used in the place of spaces, to join words for a checker.
            self._open.append(" " if len(text) == 1 and not look.hidden else "")
            self._hidden.append(text)

    def add_box(self, box: Document) -> None:
        """A text box can be anchored in the middle of a word, so it waits for the paragraph's end."""
        self._boxed.append(box.text)
        self._hidden.append(box.hidden)

    def end(self) -> None:
        self._done += ["".join(self._open), *self._boxed]
        self._open, self._boxed = [], []

    def document(self) -> Document:
        self.end()
        text = "\n\n".join(part.strip() for part in self._done if part.strip())
        return Document(text, " ".join(" ".join(self._hidden).split()))
