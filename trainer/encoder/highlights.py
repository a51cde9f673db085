"""From attention on tokens to attention on words."""

from collections.abc import Sequence

import numpy as np

from trainer.text.words import plain_words, word_spans


def word_attention(text: str, token_ends: np.ndarray, windows: Sequence[np.ndarray]) -> np.ndarray:
    """The attention that each word receives, where 1 is that of an average token in a word.

    A word's pieces add up. What falls on punctuation and special tokens is dropped, and each
    window is scaled by itself, so that words compare across the whole text.
    """
    spans = word_spans(text)
    word_at = np.full(len(text), -1)
    for number, (start, end) in enumerate(spans):
        word_at[start:end] = number
    weights = np.zeros(len(spans), dtype=np.float32)
    first = 0
    for attention in windows:
        words = word_at[token_ends[first : first + len(attention)]]
        first += len(attention)
        on_words = attention[words >= 0]
        if on_words.sum() > 0:
            np.add.at(weights, words[words >= 0], on_words / on_words.mean())
    return weights


def shades(attention: Sequence[float], levels: int) -> list[int]:
    """A level for each word: 0 for the less attended half, then ever fewer words up to `levels`."""
    if not len(attention):
        return []
    cuts = np.quantile(attention, [1 - 0.5**level for level in range(1, levels + 1)])
    return [int(level) for level in np.searchsorted(cuts, attention)]


def strongest(text: str, attention: Sequence[float], count: int) -> list[int]:
    """The numbers of the most attended words, strongest first, and no word twice."""
    words = plain_words(text)
    best: dict[str, int] = {}
    for number in np.argsort(np.negative(attention), kind="stable"):
        if attention[number] > 0 and len(best) < count:
            best.setdefault(words[number], int(number))
    return list(best.values())


def top_words(text: str, attention: Sequence[float], count: int = 10) -> list[str]:
    """The distinct words with the highest attention anywhere in the text."""
    words = plain_words(text)
    return [words[number] for number in strongest(text, attention, count)]
