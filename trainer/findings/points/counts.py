"""What counting words shows of a pair. The heads are fitted to these, in this order."""

import math
import re

from trainer.findings.points.pairs import Pair
from trainer.findings.points.passages import covered, negations, terms
from trainer.text.words import count_words, ngrams, plain_words

COUNTS = 16  # how many `counts` gives


def _denied(text: str, reach: int) -> set[str]:
    """The first `reach` terms after each "not"."""
    after = (re.split(r"[,.;]| but ", text[end:], maxsplit=1)[0] for _, end in negations(text))
    return {term for words in after for term in list(terms(words))[:reach]}


def _denied_only_by(text: str, other: str) -> bool:
    return bool((_denied(text, 2) & terms(other).keys()) - _denied(other, 6))


def _runs(text: str) -> dict[str, float]:
    padded = [f" {term} " for term in terms(text)]
    return {word[at : at + 3]: 1 for word in padded for at in range(len(word) - 2)}


def counts(pair: Pair, piece: str, question: str) -> tuple[float, ...]:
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
        _denied_only_by(pair.statement, pair.passage),
        _denied_only_by(pair.passage, pair.statement),
    )
