"""The sentences of a summary that are worth checking against its source."""

from collections.abc import Iterable
from math import inf

from trainer.findings.points.cases import Case, source_case
from trainer.findings.points.opposites import Opposites
from trainer.findings.points.passages import pieces, terms
from trainer.text.words import Span, plain_words

_MOST_CLAIMS = 40
_LEAST_SHARED = 0.25  # with less of its terms in one passage, a sentence is about something else
# In log odds. One who misreads once tends to do it again, so two sentences each need less.
ALLOWANCE = 1.5


def claims(text: str, source: str, opposites: Opposites) -> dict[Span, Case]:
    lifted, found = " ".join(plain_words(source)), {}
    for start, end in pieces(text):
        claim = text[start:end]
        if len(terms(claim)) >= 2 and " ".join(plain_words(claim)) not in lifted:
            case = source_case(claim, source, opposites)
            if case.counts[0] >= _LEAST_SHARED:
                found[start, end] = case
        if len(found) == _MOST_CLAIMS:
            break
    return found


def suspicion(odds: Iterable[float]) -> float:
    """Of a whole summary, from the log odds that each of its claims is false."""
    first, second, *_ = sorted([*odds, -inf, -inf], reverse=True)
    return max(first, second + ALLOWANCE)
