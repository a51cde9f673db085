"""Summaries with one fact turned round, made from honest ones."""

import re
from dataclasses import dataclass

import numpy as np

from trainer.findings.points.passages import covered, negations, pieces, terms
from trainer.text.words import Span

# Alternate pairs are kept for testing, so that a head cannot pass by knowing the words.
OPPOSITES = [
    pair.split("/")
    for pair in (
        "good/bad top/bottom highest/lowest high/low higher/lower upper/lower more/less "
        "most/least many/few rich/poor wealthy/poor spoiled/fresh rotten/fresh old/new "
        "moldy/clean dirty/clean quickly/slowly fast/slow rapidly/slowly quick/slow "
        "increased/decreased improved/worsened grew/shrank joined/left ended/continued "
        "stopped/continued end/continue started/finished before/after first/last always/never "
        "all/no everyone/nobody simple/complex single/double strong/weak strength/weakness "
        "powerful/powerless important/unimportant large/small big/small best/worst better/worse "
        "above/below same/different hide/reveal remove/add sell/buy sold/bought fear/courage "
        "pity/contempt misfortune/success happy/unhappy skilled/unskilled easy/hard "
        "superiority/inferiority loyal/disloyal dead/living success/failure liked/hated "
        "followed/ignored believed/doubted perfect/flawed responsible/unaccountable"
    ).split()
]
_HELPER = re.compile(r"\b(?:was|were|is|are|would|should|could|must|will)\b(?!['’])")
_DENIAL = re.compile(r" (?:not|never)\b|(?<=\w[sed])n['’]t\b")
_FIGURE = re.compile(r"\b[1-9]\d{1,3}\b")
_STATED = 0.5  # the share of a sentence's terms that one passage of the source must have


@dataclass(frozen=True)
class Reversed:
    text: str
    span: Span  # of the sentence that changed
    way: str


def _changes(sentence: str, source: str, testing: bool) -> dict[str, list[tuple[Span, str]]]:
    opposites = [
        (match.span(), new)
        for pair in OPPOSITES[int(testing) :: 2]
        for old, new in (pair, pair[::-1])
        for match in re.finditer(rf"\b{old}\b", sentence)
        if re.search(rf"\b{old}\b", source)
    ]
    denials = [(match.span(), "") for match in _DENIAL.finditer(sentence)]
    if not negations(sentence):
        denials = [(m.span(), f"{m[0]} not") for m in _HELPER.finditer(sentence)][:1]
    figures = [
        (match.span(), str(int(match[0]) * 3))
        for match in _FIGURE.finditer(sentence)
        if re.search(rf"\b{match[0]}\b", source)
    ]
    return {"opposite": opposites, "denial": denials, "number": figures}


def reverse(text: str, source: str, chance: np.random.Generator, testing: bool) -> Reversed | None:
    """None where no sentence both states something of the source and can be turned round."""
    passages = [terms(source[start:end]) for start, end in pieces(source)]
    options: dict[str, list[Reversed]] = {}
    for start, end in pieces(text):
        own = terms(text[start:end])
        if len(own) < 3 or max(covered(own, theirs) for theirs in passages) < _STATED:
            continue
        for way, changes in _changes(text[start:end], source, testing).items():
            for (first, last), new in changes:
                changed = text[: start + first] + new + text[start + last :]
                span = start, end + len(changed) - len(text)
                options.setdefault(way, []).append(Reversed(changed, span, way))
    if not options:
        return None
    ways = list(options.values())
    chosen = ways[chance.integers(len(ways))]
    return chosen[chance.integers(len(chosen))]
