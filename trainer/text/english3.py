"""What text pipeline english-3 adds to english-2. Saved scorers depend on it, so it never changes.

A scorer takes verse, old English and dialect for the pupil's own errors. So in a text that quotes
any, the quotations count towards its length and vocabulary, and their English is not judged.
It also takes more proof before it calls a passage unrelated, or nonsense.
"""

import re
from collections.abc import Sequence

from trainer.text.english1.cleaning import Cleaned, as_written, replaced, with_neutral_names
from trainer.text.english1.features import KNOWN_ZIPF, text_features, zipf
from trainer.text.english1.topics import Topic, key_words, likeness, without
from trainer.text.english2 import empty_passages
from trainer.text.quotations import OLD_OR_DIALECT, quoted_spans
from trainer.text.words import Span, count_words, word_spans

_OF_ACCURACY = ("misspelt", "small_i", "cramped_punctuation", "capital_starts", "run_on")
_SET_OUT = re.compile(r"(?<=:\n)\n?(?:[ \t]*[A-Z‘'][^\n]{15,70}(?:\n|$)){2,}")
_LINE_BREAK = re.compile(r"[\w,;:.!?] ?/ [A-Z]|\w[,;:.!?]?/[A-Z][a-z]* [a-z]+ [a-z]")
_CAREFUL = 0.02  # the most unknown words, as a share, in prose whose quotations are taken on trust
_STAND_IN = "..."
_SHORTEST_PASSAGE = 40  # words
_UNRELATED = 0.05  # likeness, for a paragraph of 100 words
_ON_TOPIC = 0.08


def set_aside(text: str) -> list[Span]:
    """The words of each quotation, or none where all are in today's standard English."""
    spans = [(start + 1, end - 1) for start, end in quoted_spans(text)]
    for lines in _SET_OUT.finditer(text):
        first, last = lines.start(), lines.start() + len(lines[0].rstrip())
        if all(end <= first or start >= last for start, end in spans):
            spans.append((first, last))
    spans.sort()
    quotations = [text[start:end] for start, end in spans]
    if not spans or 2 * sum(map(count_words, quotations)) > count_words(text):
        return []  # or quotation marks round a whole essay would hide its errors
    if any(OLD_OR_DIALECT.search(each) or _LINE_BREAK.search(each) for each in quotations):
        return spans
    own = without(text, spans)
    odd = any(_unknown(each) >= max(2, count_words(each) / 6) for each in quotations)
    return spans if odd and _unknown(own) <= _CAREFUL * count_words(own) else []


def _unknown(text: str) -> int:
    words = (text[start:end] for start, end in word_spans(text))
    return sum(word.isalpha() and word.islower() and zipf(word) < KNOWN_ZIPF for word in words)


def for_encoder(cleaned: Cleaned) -> Cleaned:
    return with_neutral_names(replaced(cleaned, set_aside(cleaned.text), _STAND_IN))


def own_accuracy(text: str) -> dict[str, float]:
    """The features that count errors, of the pupil's own words. None where nothing is set aside."""
    if not (spans := set_aside(text)):
        return {}
    own = text_features(replaced(as_written(text), spans, "Words").text)
    return {name: own[name] for name in _OF_ACCURACY}


def unrelated_passages(text: str, topic: Topic) -> list[Span]:
    """Paragraphs that have nothing to do with the topic, nor with the rest, which keeps to it.

    Without a topic there are none: a new reason or a new scene often repeats no key word.
    """
    strays = {}
    for line in re.finditer(r"\S[^\n]*", text):
        if (words := count_words(line[0])) >= _SHORTEST_PASSAGE:
            # The shorter a paragraph, the likelier it is to share few key words by chance.
            limit = _UNRELATED * min(words / 100, 1.2) ** (3 if words < 100 else 2)
            vector = key_words(line[0])
            if (room := limit - likeness(vector, topic)) > 0:
                strays[line.span()] = vector, room
    if not strays or likeness(core := key_words(without(text, list(strays))), topic) < _ON_TOPIC:
        return []
    return [span for span, (vector, room) in strays.items() if likeness(vector, core) < room]


def nonsense_passages(text: str, sentences: Sequence[Span], odds: Sequence[float]) -> list[Span]:
    """A sentence that quotes is no evidence, since a poet's images read like nonsense."""
    quotations = quoted_spans(text)
    own = [
        min(each, 0) if any(first < end and start < last for first, last in quotations) else each
        for (start, end), each in zip(sentences, odds, strict=True)
    ]
    return empty_passages(text, sentences, own)
