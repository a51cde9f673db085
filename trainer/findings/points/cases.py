"""One text against one statement: what the encoder is to read, and what counting words shows."""

import math
from dataclasses import dataclass
from functools import lru_cache

from trainer.findings.points.pairs import Pair
from trainer.findings.points.passages import bearing_on, covered, negations, pieces, terms
from trainer.findings.points.spelling import respelt
from trainer.text.words import Span, count_words, ngrams, plain_words, word_spans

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


def point_case(text: str, wording: str, question: str) -> Case:
    """For a text that is not blank."""
    spans, context = pieces(text), f"{question} {wording}"
    texts = [_as_sentence(respelt(text[start:end], context)) for start, end in spans]
    at, passage = bearing_on(texts, wording, _PASSAGE_WORDS)
    pair = Pair(passage, _as_sentence(wording), _asked(question))
    return Case(pair, spans[at], _counts(pair, texts[at], question))


def source_case(claim: str, source: str) -> Case:
    """The source is the passage, and the pupil's claim is the statement."""
    spans, claim = pieces(source), _as_sentence(respelt(claim, source))
    texts = [_as_sentence(source[start:end]) for start, end in spans]
    at, passage = bearing_on(texts, claim, _PASSAGE_WORDS, fill=False)
    pair = Pair(passage, claim)
    return Case(pair, spans[at], _counts(pair, texts[at], ""))


def _runs(text: str) -> dict[str, float]:
    padded = [f" {term} " for term in terms(text)]
    return {word[at : at + 3]: 1 for word in padded for at in range(len(word) - 2)}


def _counts(pair: Pair, piece: str, question: str) -> tuple[float, ...]:
    wanted, given, asked = terms(pair.statement), terms(pair.passage), terms(question)
    # What the question gives away earns little.
    news = {term: says * (0.2 if term in asked else 1) for term, says in wanted.items()}
    own = {term: says for term, says in given.items() if term not in asked}
    couples = [
        dict.fromkeys(map(" ".join, ngrams(plain_words(text), 2)), 1.0)
        for text in (pair.statement, pair.passage)
    ]
    denied, denies = bool(negations(pair.statement)), bool(negations(piece))
    return (
        covered(wanted, given),
        covered(news, given),
        covered(news, terms(piece)),
        covered(_runs(pair.statement), _runs(pair.passage)),
        covered(*couples),
        covered(terms(piece), wanted),
        math.log1p(sum(says for term, says in news.items() if term in given)),
        math.log1p(sum(says for term, says in news.items() if term not in given)),
        math.log1p(sum(own.values())),
        math.log1p(count_words(pair.passage)),
        math.log1p(count_words(pair.statement)),
        denied and not denies,
        denies and not denied,
        denies and denied,
    )
