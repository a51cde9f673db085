"""A mark scheme, or a summary's key points, and the ways in which teachers write one down."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from trainer.errors import UserError
from trainer.findings.points.numbers import NUMBER_WORDS
from trainer.text.words import count_words, is_blank

MOST_POINTS = 30
MOST_WORDS = 40  # in one wording
MOST_LETTERS = 400
MOST_WORDINGS = 8
MOST_VALUE = 100

# "1." and "a)" are labels only before a space, so that the answers 1.5 and -3 stay whole.
_BULLET = re.compile(r"^(?:[•·▪◦●‣]\s*|(?:[-–—*]|\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)])\s+)(?=\S)")
_VALUE = re.compile(r"\s*[(\[]\s*(\d+(?:\.\d+)?|½)\s*(?:marks?|points?|pts?)?\s*[)\]][.;]?$", re.I)
_ANY = re.compile(
    r"(?:(?:award|accept|allow|give)\s+)?(?:any|max(?:imum)?(?: of)?|up to)\s+(\w+)"
    r"(?:\s+(?:marks?|points?))?(?:\s+(?:of|from)(?:\s+(?:these|the following))?)?\s*[:.]?",
    re.I,
)
_ALSO = re.compile(r"(?:also\s+)?(?:accept|allow)\b:?\s+(.+)", re.I)
_ASIDE = re.compile(r"\s*[(\[]((?:also\s+)?(?:accept|allow)\b[^)\]]+)[)\]]", re.I)
_GUIDANCE = re.compile(r"(?:do not|don['’]t) (?:accept|allow|credit)\b|(?:ignore|reject):", re.I)
_OR = re.compile(r"\s*\|\s*|\s+OR\s+")


@dataclass(frozen=True)
class Point:
    text: str
    also: tuple[str, ...] = ()  # other accepted wordings
    value: float = 1
    key: str = ""  # what a teacher's ticks refer to, so that a point can be reworded

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.text, *self.also)

    @property
    def line(self) -> str:
        """As `read_scheme` takes it."""
        return f"• {' | '.join(self.wordings)} [{self.value:g}]"


@dataclass(frozen=True)
class Scheme:
    points: tuple[Point, ...] = ()
    any_of: int | None = None  # "any three of": only so many points count

    def mark(self, credits: Iterable[float]) -> float:
        """A credit is 1 for a point that is made, and 0 for one that is not."""
        values = [point.value * credit for point, credit in zip(self.points, credits, strict=True)]
        return round(sum(sorted(values, reverse=True)[: self.any_of]), 6)

    @property
    def maximum(self) -> float:
        return self.mark(1 for _ in self.points)

    @property
    def lines(self) -> tuple[str, ...]:
        heading = [f"Any {self.any_of} of:"] if self.any_of else []
        return (*heading, *(point.line for point in self.points))

    def check(self) -> None:
        if len(self.points) > MOST_POINTS:
            raise UserError(
                f"There are {len(self.points)} points, and the limit is {MOST_POINTS}. "
                "Keep the ones that earn marks."
            )
        seen: dict[str, int] = {}
        for number, point in enumerate(self.points, 1):
            _check_point(number, point)
            for wording in point.wordings:
                key = " ".join(wording.casefold().split()).rstrip(".;,!")
                if (first := seen.setdefault(key, number)) != number:
                    raise UserError(
                        f"Points {first} and {number} both say “{wording}”. "
                        "Remove one, or it would be counted twice."
                    )
        if self.any_of is not None and not 1 <= self.any_of <= len(self.points):
            raise UserError(
                f"“Any {self.any_of} of” does not fit a list of {len(self.points)}. "
                "Change the number, or add points."
            )


def _check_point(number: int, point: Point) -> None:
    if any(map(is_blank, point.wordings)):
        raise UserError(f"Point {number} is empty. Write what a pupil must say, or remove it.")
    if any(count_words(w) > MOST_WORDS or len(w) > MOST_LETTERS for w in point.wordings):
        raise UserError(
            f"Point {number} is too long: the limit is {MOST_WORDS} words or {MOST_LETTERS} "
            "characters. Split it, so that each point says one thing."
        )
    if len(point.wordings) > MOST_WORDINGS:
        raise UserError(f"Point {number} has more than {MOST_WORDINGS} wordings. Remove some.")
    if not 0 < point.value <= MOST_VALUE:
        raise UserError(f"Point {number} must be worth more than 0, and {MOST_VALUE} at most.")


def read_scheme(text: str) -> Scheme:
    """One point a line, as typed or pasted from a mark scheme. It is not checked yet."""
    points: list[Point] = []
    any_of = None
    for raw in filter(None, (" ".join(line.split()) for line in text.splitlines())):
        line, value = _without_value(_BULLET.sub("", raw))
        if (heading := _ANY.fullmatch(line)) and (count := _count(heading[1])) is not None:
            if points and (any_of is not None or line.endswith(":")):
                raise UserError(
                    f"“{line}” comes after other points, but it can only apply to all of them. "
                    "Put it first, or make this part a question of its own."
                )
            any_of = count
        elif points and (also := _ALSO.fullmatch(line)) and not raw.startswith("•"):
            last = points[-1]
            points[-1] = Point(last.text, (*last.also, *_OR.split(also[1])), last.value)
        elif not _GUIDANCE.match(line):
            asides = [_ALSO.sub(r"\1", aside) for aside in _ASIDE.findall(line)]
            first, *others = _OR.split(" | ".join([_ASIDE.sub("", line), *asides]))
            points.append(Point(first, tuple(others), value))
    return Scheme(tuple(points), any_of)


def _without_value(line: str) -> tuple[str, float]:
    found = _VALUE.search(line)
    if not found or not found.start():
        return line, 1
    value = 0.5 if found[1] == "½" else float(found[1])
    # "The war ended (1945)" gives a year.
    is_value = value <= 10 or "[" in found[0] or any(map(str.isalpha, found[0]))
    return (line[: found.start()], value) if is_value else (line, 1)


def _count(word: str) -> int | None:
    return int(word) if word.isdecimal() else NUMBER_WORDS.get(word.lower())


def checked_scheme(text: str) -> Scheme:
    scheme = read_scheme(text)
    if not scheme.points:
        raise UserError("There are no points. Write one on each line.")
    scheme.check()
    return scheme
