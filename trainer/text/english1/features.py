"""Countable facts about a text.

Saved scorers name the features they use, so a definition here must never change: add a new name.
"""

import math
import re
from functools import cache, lru_cache

import numpy as np

from trainer.text.english1.cleaning import PLACEHOLDER
from trainer.text.words import count_words, ngrams, plain, sentence_spans, word_spans

TEXT_FEATURES = (
    "words", "letters", "vocabulary", "sentences", "word_length", "long_words", "word_frequency",
    "uncommon_words", "uncommon_share", "misspelt", "variety", "fresh_pairs", "sentence_length",
    "sentence_spread", "run_on", "commas", "punctuation_kinds", "capital_starts", "small_i",
    "cramped_punctuation", "connectives", "names",
)  # fmt: skip

_CONNECTIVES = frozenset(
    "although though however therefore moreover furthermore consequently nevertheless whereas "
    "despite instead otherwise thus unless while which whether since additionally finally "
    "meanwhile overall rather yet".split()
)
KNOWN_ZIPF = 2.2
_UNCOMMON_ZIPF = 4.3


@cache
def _english() -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict("en", "large")


@lru_cache(maxsize=1 << 15)
def zipf(word: str) -> float:
    """log10 of a lower-case word's uses per billion words of English; 0 for an unknown word."""
    frequency = _english().get(word)
    return math.log10(frequency) + 9 if frequency else 0.0


def text_features(text: str) -> dict[str, float]:
    # A placeholder counts as the name that it hides: capitalised, distinct, never misspelt.
    text = PLACEHOLDER.sub(lambda match: f"Name{match.group()[1]}{match.group()[-1]}", text)
    spans = word_spans(text)
    sentences = [text[start:end] for start, end in sentence_spans(text)] or [""]
    openings = {start for start, _ in sentence_spans(text)}
    words = [plain(text[start:end]) for start, end in spans]
    count = max(len(words), 1)

    # Names stay out of spelling and rarity, so that nobody gains or loses by whom they write about.
    names, common = set(), []
    for (start, _), word in zip(spans, words, strict=True):
        capitalised = text[start].isupper() and word != "i" and not word.startswith("i'")
        if capitalised and (start not in openings or zipf(word) < KNOWN_ZIPF):
            names.add(word)
        elif not any(character.isdigit() for character in word):
            common.append(word)
    known = [word for word in common if zipf(word) >= KNOWN_ZIPF]
    uncommon = {word for word in known if zipf(word) < _UNCOMMON_ZIPF}
    lengths = np.array([count_words(sentence) for sentence in sentences])
    stretches = [words[at : at + 40] for at in range(0, max(len(words) - 39, 1), 10)]

    return {
        "words": math.log1p(len(words)),
        "letters": math.log1p(sum(map(len, common))),
        "vocabulary": math.log1p(len(set(known) | names)),
        "sentences": math.log1p(len(sentences)),
        "word_length": _mean([len(word) for word in known]),
        "long_words": math.log1p(len({word for word in known if len(word) >= 7})),
        "word_frequency": _mean([zipf(word) for word in set(known)]),
        "uncommon_words": math.log1p(len(uncommon)),
        "uncommon_share": math.sqrt(len(uncommon) / count),
        "misspelt": math.sqrt((len(common) - len(known)) / count),
        "variety": _mean([len(set(stretch)) / max(len(stretch), 1) for stretch in stretches]),
        "fresh_pairs": len(set(ngrams(words, 2))) / count,
        "sentence_length": math.log1p(lengths.mean()),
        "sentence_spread": math.log1p(lengths.std()),
        "run_on": float(lengths[lengths > 40].sum() / count),
        "commas": math.sqrt(text.count(",") / count),
        "punctuation_kinds": float(sum(mark in text for mark in ",.;:?!(-")),
        "capital_starts": _mean([not sentence[:1].islower() for sentence in sentences]),
        "small_i": math.sqrt(len(re.findall(r"\bi\b", text)) / count),
        "cramped_punctuation": math.sqrt(len(re.findall(r"[a-z][,.][A-Za-z]| [,.]", text)) / count),
        "connectives": math.log1p(len(_CONNECTIVES.intersection(words))),
        "names": math.log1p(len(names)),
    }


def _mean(values: list[float] | list[int] | list[bool]) -> float:
    return sum(values) / len(values) if values else 0.0
