"""Finding the piece that is about something other than the rest of its class."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from trainer.checks.alone import FEWEST_WORDS
from trainer.checks.flag import Flag
from trainer.text.cleaning import PLACEHOLDER
from trainer.text.features import zipf
from trainer.text.words import count_words, plain_words

OFF_TOPIC = Flag("off topic", "It shares few of its key words with the rest of the class.")
_SMALLEST_CLASS = 8
_SHARE_OF_USUAL = 0.24
_LEAST_IN_COMMON = 0.07  # below this the class has no one topic, as when pupils choose their own


def _key_words(text: str) -> dict[str, float]:
    """A vector of length 1, in which rarer words weigh more."""
    weights: dict[str, float] = defaultdict(float)
    for word in plain_words(PLACEHOLDER.sub(" ", text)):
        if len(word) > 2 and zipf(word) < 5.8:
            weights[word.removesuffix("s")[:6]] += min(6 - zipf(word), 2.5) ** 2
    total = sum(weights.values())
    return {word: math.sqrt(weight / total) for word, weight in weights.items()}


def off_topic(texts: Sequence[str]) -> set[str]:
    """Key words told topics apart far better than the fine-tuned encoder's vectors did."""
    vectors = {text: _key_words(text) for text in texts if count_words(text) >= FEWEST_WORDS}
    if len(vectors) < _SMALLEST_CLASS:
        return set()
    together: Counter[str] = Counter()
    for vector in vectors.values():
        together.update(vector)
    likeness = {
        text: sum(weight * (together[word] - weight) for word, weight in vector.items())
        / (len(vectors) - 1)
        for text, vector in vectors.items()
    }
    usual = median(likeness.values())
    if usual < _LEAST_IN_COMMON:
        return set()
    return {text for text, alike in likeness.items() if alike < _SHARE_OF_USUAL * usual}
