"""A comment that the teacher put on one passage, offered on like passages in other pieces."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from aesdesk.grading.outline import outline
from trainer.findings.finding import Finding
from trainer.findings.kinds import errors_among
from trainer.text.tokens import sentences_of
from trainer.text.words import Span, count_words, plain_words

_PHRASE_WORDS = 4  # a passage up to this long is about its very words
_ALIKE = 0.45  # the cosine of two passages' stems
_SAME_PART_BONUS = 0.1
_LONG_SENTENCE = 40
_ABOUT_LENGTH = re.compile(r"\b(?:too long|long sentence|split|run-on|shorter)\b", re.IGNORECASE)
_ABOUT_CAPITALS = re.compile(r"capital|(?:upper|lower).?case|small letter", re.IGNORECASE)
SMALL_WORDS = frozenset(
    "a an the and but or so if as of to in on at by for with from about into is are was were be "
    "been being am do does did have has had will would can could should may might it its it's "
    "this that these those there they them their he him his she her we us our you your i me my "
    "not no don't than then also just very more most some any all what which who when how why "
    "because get up out one".split()
)


@dataclass(frozen=True)
class Use:
    """A comment of the teacher's, with the piece and the passage that it is on."""

    comment: str
    text: str
    span: Span
    findings: Sequence[Finding] = ()


@dataclass(frozen=True)
class Offer:
    comment: str
    span: Span
    like: str  # the passage that the teacher used it on


def offers(text: str, findings: Sequence[Finding], uses: Iterable[Use]) -> list[Offer]:
    """Each comment once at most, on its likest passage. None that this piece already has."""
    uses = list(uses)
    present = {use.comment for use in uses if use.text == text}
    sentences = {span: stems(text[slice(*span)]) for span in sentences_of(text)}
    best: dict[str, tuple[float, Offer]] = {}
    for use in uses:
        if use.comment in present:
            continue
        passage = use.text[slice(*use.span)]
        if count_words(passage) <= _PHRASE_WORDS:
            matches = _like_phrases(text, findings, use)
        else:
            matches = _like_sentences(text, sentences, outline(findings), use)
        likeness, span = max(matches, key=lambda match: match[0], default=(0, (0, 0)))
        if likeness >= _ALIKE and likeness > best.get(use.comment, (0,))[0]:
            best[use.comment] = likeness, Offer(use.comment, span, passage)
    return sorted((offer for _, offer in best.values()), key=lambda offer: offer.span)


def _like_phrases(text: str, findings: Sequence[Finding], use: Use) -> list[tuple[float, Span]]:
    words = plain_words(use.text[slice(*use.span)])
    start, end = use.span
    slips = {
        (found.kind, use.text[slice(*found.spans[0])].lower())
        for found in errors_among(use.findings)
        if start <= found.spans[0][0] and found.spans[0][1] <= end
    }
    if slips:  # "their" is like another "their" only where that one is wrong too
        named = not set(words).isdisjoint(set(plain_words(use.comment)) - SMALL_WORDS)
        quotes = named or any(mark in use.comment for mark in '"“‘')
        return [
            (1 if same else _ALIKE, found.spans[0])
            for found in errors_among(findings)
            for kind, written in slips
            if found.kind == kind and found.spans[0][0] < found.spans[0][1]
            if (same := text[slice(*found.spans[0])].lower() == written) or not quotes
        ]
    if _ABOUT_CAPITALS.search(use.comment):  # the same words may be right in another case
        match = re.search(rf"(?<!\w){re.escape(use.text[start:end])}(?!\w)", text)
        return [(1, match.span())] if match and not SMALL_WORDS.issuperset(words) else []
    if not words or (len(words) == 1 and words[0] in SMALL_WORDS - {"very", "get"}):
        return []
    phrase = r"\W{1,3}".join(re.escape(word).replace("'", "['’]") for word in words)
    match = re.search(rf"\b{phrase}\b", text, re.IGNORECASE)
    return [(1, match.span())] if match else []


def _like_sentences(
    text: str, sentences: dict[Span, set[str]], parts: list[Finding], use: Use
) -> list[tuple[float, Span]]:
    passage = use.text[slice(*use.span)]
    if _ABOUT_LENGTH.search(use.comment):
        lengths = {span: count_words(text[slice(*span)]) for span in sentences}
        return [(n / _LONG_SENTENCE, span) for span, n in lengths.items() if n >= _LONG_SENTENCE]
    own, role = stems(passage), _part_at(outline(use.findings), use.span)
    matches = []
    for span, others in sentences.items():
        if len(shared := own & others) >= 2:
            likeness = len(shared) / math.sqrt(len(own) * len(others))
            if role and (other_role := _part_at(parts, span)):
                likeness += _SAME_PART_BONUS if other_role == role else -_SAME_PART_BONUS
            matches.append((likeness, span))
    return matches


def stems(passage: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in plain_words(passage) if word not in SMALL_WORDS}


def _part_at(parts: list[Finding], span: Span) -> str:
    middle = sum(span) / 2
    return next((p.kind for p in parts if p.spans[0][0] <= middle < p.spans[0][1]), "")
