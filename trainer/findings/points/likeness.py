"""How alike a class's answers are. It needs no encoder, so a tick takes effect at once."""

from collections import Counter
from functools import lru_cache

import numpy as np

from trainer.findings.points.passages import LITTLE_WORDS, stem
from trainer.text.words import ngrams, plain_words

_MOST_WORDS = 400


@lru_cache(maxsize=4096)
def _features(text: str) -> dict[str, float]:
    """Runs of letters forgive misspelling, and pairs of words keep some of the order."""
    words = plain_words(text)[:_MOST_WORDS]
    stems = [stem(word) for word in words if word not in LITTLE_WORDS] or words or [text.strip()]
    features = {f"={a} {b}": 0.5 for a, b in ngrams(stems, 2)}
    for word in map(" {} ".format, stems):
        runs = [word[at : at + 3] for at in range(len(word) - 2)] or [word]
        features |= dict.fromkeys(runs, len(runs) ** -0.5)
    return features


@lru_cache(maxsize=64)
def likeness(texts: tuple[str, ...]) -> np.ndarray:
    """The cosine of each pair of texts, in which what most of them say counts for less."""
    rows = [_features(text) for text in texts]
    users = Counter(name for row in rows for name in row)
    rarity = {name: np.log(1 + len(rows) / count) ** 0.5 for name, count in users.items()}
    shared = {name: at for at, name in enumerate(n for n, count in users.items() if count > 1)}
    table = np.zeros((len(rows), len(shared)), dtype=np.float32)
    for at, row in enumerate(rows):
        weighted = {name: value * rarity[name] for name, value in row.items()}
        kept = [name for name in row if name in shared]
        table[at, [shared[name] for name in kept]] = [weighted[name] for name in kept]
        table[at] /= np.linalg.norm(list(weighted.values()))
    cosines = table @ table.T
    np.fill_diagonal(cosines, 1)
    return cosines
