"""Whether a summary misses its source's main ideas. Settings were chosen on dev summaries.

A task may rightly ask about one part of a source, so saying little of its central sentences is not
enough. The summary's words must also be those of passing details, or not the source's at all.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from trainer.findings.points.passages import covered, pieces, terms
from trainer.findings.points.spelling import respelt
from trainer.text.words import count_words

_FEWEST_WORDS, _ROOM = 40, 1 / 8  # and of the source's. With less, it is scored low already
_FEWEST_IDEAS = 4
_VAGUE, _CLOSE = 0.25, 0.5  # shares of a summary's terms that are the source's
_LEAST_THEME = 2.4  # how much more those recur in the source than its terms do on average
_LEAST_MADE = 0.085


@lru_cache(maxsize=8)
def _recurrence(source: str) -> dict[str, int]:
    users = Counter(term for start, end in pieces(source) for term in terms(source[start:end]))
    return {term: min(count - 1, 3) for term, count in users.items()}


def strays(text: str, source: str) -> bool:
    """By its words alone, which is quick, and clears most summaries."""
    if count_words(text) < max(_FEWEST_WORDS, _ROOM * count_words(source)):
        return False
    own, theirs, again = terms(respelt(text, source)), terms(source), _recurrence(source)
    if (shared := covered(own, theirs)) < _CLOSE:
        return shared < _VAGUE

    def theme(used: dict[str, float]) -> float:
        both = [term for term in used if term in theirs]
        return fmean([again.get(term, 0) for term in both], [used[term] for term in both])

    return theme(own) < _LEAST_THEME * theme(theirs)


def too_few(made: Sequence[float]) -> bool:
    """From the chance that it makes each central sentence, one of which may be a detail itself."""
    return len(made) >= _FEWEST_IDEAS and fmean(sorted(made)[:-1]) < _LEAST_MADE
