"""Points that are a number or a term, which are settled by looking for them."""

import re
from dataclasses import replace
from fractions import Fraction

from trainer.findings.points.numbers import Number, numbers, values
from trainer.findings.points.passages import negations, pieces, stem, terms
from trainer.findings.points.spelling import respelt
from trainer.findings.points.verdicts import MADE_FROM, UNSURE_FROM, Judgement
from trainer.text.words import count_words, plain_words

_UNSURE = (MADE_FROM + UNSURE_FROM) / 2
_UNIT = re.compile(r"[%°]?[^\W\d_]*(?:/[^\W\d_]+)*")
_SPELLINGS = (  # the ways to write one unit, in the order in which they are made alike
    (r"^per ?cent\b", "%"),
    (r"^(?:degrees?|°) ?(?:(c)(?:elsius|entigrade)?|(f)(?:ahrenheit)?)\b", r"°\1\2"),
    (r"^km?ph\b", "km/h"),
    (r"^mph\b", "mile/h"),
    (r"^(?:square|sq) (\w+)", r"\1²"),
    (r"^cubic (\w+)", r"\1³"),
    (r"(?<=[a-z])(?:\^?2| squared)\b", "²"),
    (r"(?<=[a-z])(?:\^?3| cubed)\b", "³"),
    (r" ?/ ?| per | an? (?=(?:hour|minute|second)\b)", "/"),
)
_UNITS = {
    name: names[0]
    for names in map(
        str.split,
        "m metre meter,cm centimetre centimeter,mm millimetre millimeter,km kilometre kilometer,"
        "g gram,kg kilogram,s sec second,min minute,h hr hour,l litre liter,ml millilitre milliliter,"
        "ms millisecond,n newton,j joule,w watt,v volt,a amp ampere,° degree °c c celsius".split(
            ","
        ),
    )
    for name in names
}
_ALTERNATIVES = re.compile(r"\bor\b|\w ?/ ?[^\W\d]", re.I)


def _after(text: str, number: Number) -> str:
    words = " ".join(text[number.span[1] :][:80].lower().split())
    for written, usual in _SPELLINGS:
        words = re.sub(written, usual, words)
    return words


def _unit(text: str, number: Number) -> str:
    """All of it, since km is not km per hour, and cm is not cm squared."""

    def short(name: re.Match[str]) -> str:
        return _UNITS.get(name[0]) or _UNITS.get(name[0].removesuffix("s")) or stem(name[0])

    found = _UNIT.match(_after(text, number))
    return re.sub("[^/²³]+", short, found[0]) if found else ""


def by_rule(text: str, wording: str, question: str) -> Judgement | None:
    """None where it takes reading."""
    wanted = numbers(wording)
    if len(wanted) == 1:
        before = re.sub(r"^\w+ ?=", "", wording[: wanted[0].span[0]])
        after = re.sub("[/²³]", "", _after(wording, wanted[0]))
        if not count_words(before) and count_words(after) <= 1:
            return _number(text, wanted[0], _unit(wording, wanted[0]), question)
    return _term(text, wording, question) if is_term(wording) else None


def is_term(wording: str) -> bool:
    return count_words(wording) <= 3 and len(terms(wording)) <= 2 and not negations(wording)


def _number(text: str, wanted: Number, unit: str, question: str) -> Judgement:
    given, asked = numbers(text), values(question) - {wanted.value}
    # Working comes before the last equals sign.
    given = [number for number in given if number.span[0] > text.rfind("=")] or given
    right = [number for number in given if number.value == wanted.value]
    others = [n for n in given if n not in right and n.value not in asked and not n.in_words]
    if not right:
        return Judgement(0, float(bool(given)), given[-1].span if given else (0, 0), True)
    denied = any(0 <= right[-1].span[0] - end <= 8 for _, end in negations(text))
    # A wrong or missing unit, or a second answer, is for the teacher to judge.
    doubtful = others or denied or (unit and unit != _unit(text, right[-1]))
    return Judgement(_UNSURE if doubtful else 1, 0, right[-1].span, True)


def _term(text: str, wording: str, question: str) -> Judgement | None:
    wanted = set(terms(wording)) or set(plain_words(wording))
    for start, end in pieces(text):
        piece = respelt(text[start:end], f"{question} {wording}")
        words = plain_words(piece)
        if wanted <= {*words, *map(stem, words)}:
            # "A" is a choice in a quiz, but also the commonest of words.
            buried = not terms(wording) and len(words) > 2
            doubtful = buried or negations(piece) or _ALTERNATIVES.search(piece)
            return Judgement(_UNSURE if doubtful else 1, 0, (start, end), True)
    return None


def _figures(text: str) -> set[Fraction]:
    return {number.value for number in numbers(text) if not number.in_words}


def held_to_facts(judgement: Judgement, passage: str, wording: str, question: str) -> Judgement:
    """The encoder's judgement, unless the passage lacks the point's number or its term."""
    asked, given = values(question), values(passage)
    wanted, others = _figures(wording), _figures(passage) - values(wording)
    if wanted - asked - given:
        # A wrong number splits the encoder's belief, but either share says that it is on the point.
        on_the_point = judgement.made + judgement.contradicted >= UNSURE_FROM
        if others - asked and on_the_point and not (wanted - asked) & given:
            return Judgement(0, 1, judgement.span, True)
    # The question's own numbers need not be repeated, but the pupil may have chosen the wrong one.
    elif not is_term(wording) and not (wanted - given and others):
        return judgement
    return replace(judgement, made=min(judgement.made, _UNSURE))
