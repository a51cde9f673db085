"""Numbers as pupils write them. An encoder thinks 41 much like 42, so these are compared exactly."""

import re
from dataclasses import dataclass
from fractions import Fraction

from trainer.text.words import Span

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS)
}
_LARGE = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SIGNS = {"½": Fraction(1, 2), "¼": Fraction(1, 4), "¾": Fraction(3, 4)}
_ONE, _BIG = "|".join(NUMBER_WORDS), "|".join(_LARGE)
# A digit straight after a letter, as in CO2, belongs to its word.
_NUMBER = re.compile(
    r"(?P<minus>(?<![\w)])[-−–]|\b(?:minus|negative) )?(?:"
    r"(?<![\w^])(?P<digits>(?:\d{1,3}(?:[, ]\d{3}(?!\d)){1,5}|\d{1,18})(?:\.\d{1,18})?|\.\d{1,18})"
    r"(?: ?/ ?(?P<under>[1-9]\d{0,8})| ?[x×*] ?10\^(?P<power>-?\d{1,2}))?"
    rf"(?P<sign>[½¼¾])?(?: (?P<large>{_BIG})\b)?"
    r"|(?P<alone>[½¼¾])"
    rf"|\b(?P<words>(?:{_ONE}|{_BIG})(?:(?:[ -]|(?<=hundred) and )(?:{_ONE}|{_BIG})){{0,8}})\b)",
    re.I,
)


@dataclass(frozen=True)
class Number:
    value: Fraction
    span: Span
    in_words: bool


def numbers(text: str) -> list[Number]:
    return [
        Number(-_value(m) if m["minus"] else _value(m), m.span(), bool(m["words"]))
        for m in _NUMBER.finditer(text)
    ]


def values(text: str) -> set[Fraction]:
    return {number.value for number in numbers(text)}


def _value(match: re.Match[str]) -> Fraction:
    if match["alone"]:
        return _SIGNS[match["alone"]]
    if match["words"]:
        return Fraction(_spelt(re.split("[ -]", match["words"].casefold())))
    value = Fraction(re.sub("[, ]", "", match["digits"])) / int(match["under"] or 1)
    value += _SIGNS.get(match["sign"], 0)
    large = _LARGE.get((match["large"] or "").casefold(), 1)
    return value * large * Fraction(10) ** int(match["power"] or 0)


def _spelt(words: list[str]) -> int:
    total = group = 0
    for word in words:
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _LARGE:
            total, group = total + (group or 1) * _LARGE[word], 0
        else:
            group += NUMBER_WORDS.get(word, 0)
    return total + group
