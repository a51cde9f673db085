"""Mark schemes as exam boards print them: alternatives after a slash, and a whole paper at once."""

import re
from collections.abc import Sequence
from dataclasses import replace

from aesdesk.grading.questions import Question
from trainer.errors import UserError
from trainer.findings.points.numbers import numbers
from trainer.findings.points.rules import is_term
from trainer.findings.points.scheme import Point, Scheme, read_scheme
from trainer.text.words import plain_words

# After one of these a slash means "per" or "divided by".
_DIVISOR = (
    r"(?!(?:[a-z]|sec(?:ond)?|min(?:ute)?|hr|hour|day|week|year|k?g|[cdkm]?m[23²³]?|ml|litre|"
    r"mol(?:e)?|or|time|distance|volume|area|mass)(?:$|[ .,]))"
)
_SLASH = re.compile(rf"(?<!\d) / {_DIVISOR}|(?<=\d) / (?!\d+\b(?![.%/])){_DIVISOR}", re.I)
_TIGHT_SLASH = re.compile(rf"(?<=[^\W\d]\w\w)/{_DIVISOR}(?=[^\W\d]\w\w)", re.I)
_OR, _LOWER_OR = re.compile(r" OR | ?\| ?"), re.compile(" or ")
_ALLOW = re.compile(r" ?[;.–—] (?:also )?(?:accept|allow):? ", re.I)
_REFUSED = r"(?:(?:do not|don['’]t) (?:accept|allow|credit)\b|reject:|ignore\b)"
_GUIDANCE = re.compile(rf" ?(?:[(\[]{_REFUSED}[^)\]]*[)\]]|[;.–—] {_REFUSED}.*)", re.I)
_WORTH = r"[(\[]? ?\d+ ?(?:marks?)? ?[)\]]?"
_NO_POINT = re.compile(
    rf"[(\[]?total(?: marks)?:? (?:\d+ marks?|[(\[]\d+)[)\]]?|[(\[]?total(?: marks)?: {_WORTH}|"
    r"[(\[]\d+ marks?[)\]]|mark scheme:?|answers?:|ignore (?:any )?ref\w*\b.*",
    re.I,
)
_QUESTION = re.compile(r"^[ \t]*Q(?:uestion)? ?(\d{1,2})\b[.):]?", re.M | re.I)
_NUMBERED = re.compile(r"^[ \t]*(\d{1,2})[.)](?=\s)", re.M)


def with_alternatives(point: Point) -> Point:
    """Makes two wordings of "Carbon dioxide / CO2". Read as one, it would match neither."""
    parts = [
        part.strip()
        for wording in point.wordings
        for allowed in _ALLOW.split(_GUIDANCE.sub("", wording))
        for either in _OR.split(allowed)
        for part in _alternatives(either)
    ]
    first, *others = dict.fromkeys(parts)
    return replace(point, text=first, also=tuple(filter(None, others)))


def _alternatives(wording: str) -> list[str]:
    """In "it cannot make glucose / food" the last word is no answer by itself, so that stays whole."""
    if "=" in wording:
        return [wording]
    parts = _SLASH.split(wording)
    if parts[1:] and len({is_term(part) or _is_quantity(part) for part in parts}) == 1:
        return parts
    for divider in (_TIGHT_SLASH, _LOWER_OR):
        parts = divider.split(wording)
        if parts[1:] and all(map(is_term, parts)) and not numbers(wording):
            return parts
    return [wording]


def _is_quantity(wording: str) -> bool:
    return bool(numbers(wording)) and len(wording.split()) <= 2


def read_pasted(text: str, asked: str = "") -> Scheme:
    """One question's points, less the headings and totals, and the question if it is repeated."""
    lines = [line for line in text.splitlines() if not _NO_POINT.fullmatch(line.strip())]
    scheme = read_scheme("\n".join(lines))
    own = [p for p in scheme.points if not asked or plain_words(p.text) != plain_words(asked)]
    return replace(scheme, points=tuple(map(with_alternatives, own)))


def read_paper(text: str, questions: Sequence[Question], current: Question) -> dict[int, Scheme]:
    """Each question's points by its number. With no "Q2" to say otherwise, they are the current one's."""
    known = {question.number: question for question in questions}
    if not (labels := list(_QUESTION.finditer(text))):
        _check_numbers(text, questions)
        return {current.number: read_pasted(text, current.text)}
    parts: dict[int, str] = {}
    for label, end in zip(labels, [*(each.start() for each in labels[1:]), len(text)], strict=True):
        if (number := int(label[1])) not in known:
            raise UserError(
                f"The scheme has a question {number}, and this assignment has not. "
                "Add the question, or take that part out."
            )
        parts[number] = f"{parts.get(number, '')}\n{text[label.end() : end]}"
    return {number: read_pasted(part, known[number].text) for number, part in parts.items()}


def _check_numbers(text: str, questions: Sequence[Question]) -> None:
    """One numbered line for each question of a new paper could be its answers, or one's points."""
    labels = list(_NUMBERED.finditer(text))
    is_new = len(questions) > 1 and not any(question.scheme.points for question in questions)
    fits = [int(label[1]) for label in labels] == [question.number for question in questions]
    if is_new and fits and not read_pasted(text[: labels[0].start()]).any_of:
        raise UserError(
            f"Do the numbers 1 to {len(labels)} stand for the questions? If so, write Q before "
            "each, as in “Q1.”. If they are one question's points, take the numbers out."
        )
