"""Praise that the text earns. Each says what the pupil did, and shows where."""

import re
from collections.abc import Iterator

from aesdesk.grading.drafting.piece import Aspect, Piece, Remark, listed, overlaps
from trainer.findings.finding import Family
from trainer.findings.kinds import Error, Part
from trainer.text.words import Span, plain_words


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


# The labeller's word is taken only where the wording bears it out.
_STANCE = _pattern(r"should\w*|must|think|believe|(?:dis)?agree|opinion|against|favou?r|better")
OTHER_SIDE = _pattern(
    r"(?:some|many|other|others|critics|opponents|people|you|one|they)(?: \w+){0,3} "
    r"(?:say|argue|think|believe|claim|feel|worry|disagree)|it (?:may|might|could) be argued"
)
_EXAMPLE = _pattern(r"for (?:example|instance)|(?:an|one|another) example")
_CITES = _pattern(
    r"according to|(?:the )?(?:article|author|text|passage|source) (?:says|states|said|explains)"
)
_BECAUSE = _pattern(r"because(?! of)")
_SUMS_UP = _pattern(r"in conclusion|to conclude|to sum up|all in all|overall|in summary|in short")
LINKS = re.compile(
    r"(?:However|Therefore|Furthermore|Moreover|In addition|Additionally|As a result|Finally"
    r"|First(?:ly| of all)?|Second(?:ly)?|Third(?:ly)?|Lastly|On the other hand|For example"
    r"|For instance|In conclusion|Meanwhile|Consequently|In contrast|Afterwards|Eventually"
    r"|Suddenly|Later|Next|Instead|Nevertheless)(?=,)"
)
_SPEECH = re.compile(
    r"[\"“]([A-Z][^\"“”\n]{8,120}[,!?])[\"”] (?:\w+ ){0,2}(?:said|asked|shouted|whispered|replied)"
)
_COMPARISON = _pattern(r"as \w+ as an? \w+|(?:was|were|looked|felt|sounded) like an? \w+")
_LONG_WORD = 9


def strengths(piece: Piece) -> list[Remark]:
    doubted = [span for flag in piece.standing(Family.FLAG) for span in flag.spans]
    copied = [span for given in (piece.source, piece.prompt) for span in piece.borrowed(given, 8)]
    found = [*_key_points(piece), *_argument(piece), *_support(piece), *_craft(piece)]
    return [
        remark
        for remark in found
        if remark.span is None or not overlaps(remark.span, doubted)
        if remark.span is None or remark.topic in _MAY_BORROW or not overlaps(remark.span, copied)
    ]


_MAY_BORROW = ("Uses a source", "Makes the key points", "States a position")


def _praise(piece: Piece, topic: str, aspect: Aspect, weight: float, what: str, at: Span) -> Remark:
    """A passage with errors in it is a poorer one to hold up."""
    slips = sum(at[0] <= error.start < at[1] for error in piece.errors)
    rambling = max(piece.length(at) - 35, 0) / 100
    seen = f"{what}: {piece.quote(at, 30)}."
    return Remark(topic, aspect, weight - 0.08 * slips - rambling, seen, at)


def _key_points(piece: Piece) -> Iterator[Remark]:
    for point in piece.standing(Family.POINT):
        if point.kind == "made" and point.spans:
            what = "You make one of the key points"
            yield _praise(piece, "Makes the key points", Aspect.IDEAS, 1, what, point.spans[0])


def _argument(piece: Piece) -> Iterator[Remark]:
    for start, _ in piece.parts(Part.POSITION, 0.6)[:1]:
        if _STANCE.search(piece.at(span := piece.sentence_at(start))):
            what = "You tell the reader where you stand"
            yield _praise(piece, "States a position", Aspect.IDEAS, 0.6, what, span)
    for start, end in piece.parts(Part.COUNTERCLAIM, 0.6):
        if OTHER_SIDE.search(piece.at((start, end))[:80]):
            what = "You think about the other side as well as your own"
            span = piece.sentence_at(start)
            yield _praise(piece, "Considers the other side", Aspect.IDEAS, 0.9, what, span)
    for start, _ in piece.parts(Part.CONCLUSION, 0.8)[-1:]:
        if _SUMS_UP.match(piece.at(span := piece.sentence_at(start))) and piece.length(span) > 8:
            what = "You round off your argument with a conclusion"
            yield _praise(piece, "Ends with a conclusion", Aspect.ORGANISATION, 0.5, what, span)


def _support(piece: Piece) -> Iterator[Remark]:
    for span in piece.sentences[:300]:
        sentence = piece.at(span)
        if piece.length(span) < 10:
            continue
        if _CITES.search(sentence[:60]):
            what = "You point to a source to back up what you say"
            yield _praise(piece, "Uses a source", Aspect.IDEAS, 0.75, what, span)
        elif _EXAMPLE.match(sentence):
            what = "You back up a point with an example"
            yield _praise(piece, "Gives examples", Aspect.IDEAS, 0.72, what, span)
        elif (reason := _BECAUSE.search(sentence)) and 25 < reason.start() < 110:
            if len(sentence) - reason.end() > 25:
                what = "You give a reason for what you say"
                yield _praise(piece, "Gives reasons", Aspect.IDEAS, 0.45, what, span)
        elif not piece.argues and not piece.source and _COMPARISON.search(sentence):
            what = "You use a comparison to help the reader picture it"
            yield _praise(piece, "Uses comparisons", Aspect.VOCABULARY, 0.6, what, span)
    if not piece.argues and (speech := _SPEECH.search(piece.text)):
        what = "You let us hear people speak"
        yield _praise(piece, "Uses speech", Aspect.IDEAS, 0.6, what, speech.span(1))


def _craft(piece: Piece) -> Iterator[Remark]:
    links = {
        match.group(): match.span()
        for start, _ in reversed(piece.sentences)
        if (match := LINKS.match(piece.text, start))
    }
    if len(links) >= 3:
        first = sorted(links.values())[:3]
        seen = f"You guide the reader with links such as {listed([*map(piece.quote, first)])}."
        yield Remark("Links ideas", Aspect.ORGANISATION, 0.4 + 0.04 * len(links), seen, first[0])
    misspelt = any(found.kind == Error.SPELLING for found in piece.standing(Family.ERROR))
    given = set(plain_words(f"{piece.prompt} {piece.source}"))
    hard = {
        match.group(): match.span()
        for match in re.finditer(rf"\b[a-z]{{{_LONG_WORD},}}\b", piece.text)
        if match.group() not in given and not match.group().startswith(("some", "every", "any"))
    }
    if not misspelt and len(hard) >= 2 and len(piece.errors) <= piece.words / 40:
        longest = [hard[word] for word in sorted(hard, key=len, reverse=True)[:2]]
        seen = f"You spell long words correctly, such as {listed([*map(piece.quote, longest)])}."
        yield Remark("Spells carefully", Aspect.CONVENTIONS, 0.35, seen, longest[0])
