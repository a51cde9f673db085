"""One text against one statement: what the encoder is to read, and what counting words shows."""

from dataclasses import dataclass
from functools import lru_cache

from trainer.findings.points.counts import counts, departures
from trainer.findings.points.pairs import Pair
from trainer.findings.points.passages import bearing_on, clauses, covered, pieces, terms
from trainer.findings.points.spelling import respelt
from trainer.text.words import Span, word_spans

# These keep a pair under about 100 tokens, and so 150 answers with 8 points within half a minute.
_PASSAGE_WORDS = 42
_QUESTION_WORDS = 20


@dataclass(frozen=True)
class Case:
    pair: Pair
    span: Span  # the piece of the text that bears most on the statement
    counts: tuple[float, ...]


@lru_cache(maxsize=256)
def _asked(question: str) -> str:
    """The end of a long question, which is where it asks."""
    words = word_spans(question)
    if len(words) <= _QUESTION_WORDS:
        return " ".join(question.split())
    earliest = words[-_QUESTION_WORDS][0]
    starts = [start for start, _ in pieces(question) if earliest <= start <= words[-7][0]]
    return " ".join(question[min(starts, default=earliest) :].split())


def _as_sentence(text: str) -> str:
    text = " ".join(text.split()).rstrip(",;:")
    return text + "." if text[-1:].isalnum() else text


def _narrowed(text: str, span: Span, wording: str, context: str) -> Span:
    """The clauses of a piece that have most of the point, so that each point shows its own words."""
    parts = clauses(text, span)
    shares = [covered(terms(wording), terms(respelt(text[a:b], context))) for a, b in parts]
    kept = [part for part, share in zip(parts, shares, strict=True) if share >= 0.6 * max(shares)]
    return kept[0][0], kept[-1][1]


def point_case(text: str, wording: str, question: str) -> Case:
    """For a text that is not blank."""
    spans, context = pieces(text), f"{question} {wording}"
    texts = [_as_sentence(respelt(text[start:end], context)) for start, end in spans]
    at, passage = bearing_on(texts, wording, _PASSAGE_WORDS)
    pair = Pair(passage, _as_sentence(wording), _asked(question))
    return Case(
        pair, _narrowed(text, spans[at], wording, context), counts(pair, texts[at], question)
    )


def source_case(claim: str, source: str) -> Case:
    """The source is the passage, and the pupil's claim is the statement."""
    spans, claim = pieces(source), _as_sentence(respelt(claim, source))
    texts = [_as_sentence(source[start:end]) for start, end in spans]
    at, passage = bearing_on(texts, claim, _PASSAGE_WORDS, fill=False)
    pair = Pair(passage, claim)
    return Case(pair, spans[at], counts(pair, texts[at], "") + departures(pair, source))
