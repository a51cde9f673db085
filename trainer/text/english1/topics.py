"""What a text is about, from its key words. These told topics apart far better than an encoder."""

import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from trainer.text.english1.cleaning import PLACEHOLDER
from trainer.text.english1.features import zipf
from trainer.text.words import Span, count_words, plain_words

# A vector of length 1. Its keys are checksums of words, so that a scorer can keep one.
Topic = dict[int, float]

_SHORTEST_PASSAGE = 40  # words
_UNRELATED = 0.05  # likeness, for a paragraph of 100 words
_ON_TOPIC = 0.08
_UNRELATED_WITHOUT_TOPIC = 0.005


def key_words(text: str) -> Topic:
    """Rarer words weigh more."""
    weights: Topic = defaultdict(float)
    for word in plain_words(PLACEHOLDER.sub(" ", text)):
        if len(word) > 2 and (frequency := zipf(word)) < 5.8:
            weights[zlib.crc32(word.removesuffix("s")[:6].encode())] += min(6 - frequency, 2.5) ** 2
    total = sum(weights.values())
    return {word: math.sqrt(weight / total) for word, weight in weights.items()}


def likeness(first: Topic, second: Topic) -> float:
    return sum(weight * second.get(word, 0) for word, weight in first.items())


def common_topic(vectors: Sequence[Topic]) -> Topic:
    """Only words that at least three texts use, so that no text makes its own words the topic."""
    users = Counter(word for vector in vectors for word in vector)
    together: Topic = defaultdict(float)
    for vector in vectors:
        for word, weight in vector.items():
            if users[word] >= 3:
                together[word] += weight
    length = math.hypot(*together.values())
    return {word: weight / length for word, weight in together.items()}


def unrelated_passages(text: str, topic: Topic) -> list[Span]:
    """Paragraphs that have nothing to do with the topic, nor with the rest of the text."""
    lines = [match.span() for match in re.finditer(r"\S[^\n]*", text)]
    if len(lines) < 2:
        return []
    vectors = {
        (start, end): key_words(text[start:end])
        for start, end in lines
        if count_words(text[start:end]) >= _SHORTEST_PASSAGE
    }
    # A short paragraph may share no key word by chance, so it takes more proof.
    limits = {
        (start, end): _UNRELATED * min(count_words(text[start:end]) / 100, 1.2) ** 2
        for start, end in vectors
    }
    strays = [span for span, vector in vectors.items() if likeness(vector, topic) < limits[span]]
    if not strays:
        return []
    core = key_words(without(text, strays))
    if likeness(core, topic) >= _ON_TOPIC:
        return [
            span
            for span in strays
            if likeness(vectors[span], topic) + likeness(vectors[span], core) < limits[span]
        ]

    # The text is not about this topic, so it is all there is to go by, and that takes more proof.
    spans = list(vectors)
    for tail in (spans[first:] for first in range(max(len(spans) - 6, 1), len(spans))):
        rest = without(text, tail)
        if count_words(rest) >= 2 * _SHORTEST_PASSAGE:
            own = key_words(" ".join(text[start:end] for start, end in tail))
            if likeness(own, key_words(rest)) < _UNRELATED_WITHOUT_TOPIC:
                return tail
    return []


def without(text: str, spans: Sequence[Span]) -> str:
    """`spans` are in order, and do not overlap."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
