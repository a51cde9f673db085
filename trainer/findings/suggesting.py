"""Which word a misspelling was meant to be."""

import re
from bisect import bisect_left
from collections.abc import Container
from functools import lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from trainer.findings.lexicon import Lexicon
from trainer.text.english1.features import zipf

_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("'", ""), ("ph", "f"), ("[tsc]i(?=[aou])|sh", "S"), ("c(?=[eiy])|z", "s"), ("ck|c|q", "k"),
        ("x", "ks"), ("^kn", "n"), ("wh", "w"), ("gh(?=t)", ""), (r"(.)\1", r"\1"), ("(?<=..)e$", ""),
        ("[aeiouy]+", "a"),
    )
]  # fmt: skip
_DOUBLED = re.compile(r"(.)\1")
# For each of `likeness`'s measures. Fitted on the tuning half of TOEFL-Spell.
_WEIGHTS = np.array([-0.5, -1.1, -0.3, -1.3, -1.9, -0.6, 0.8, 2.0, 1.9, -1.8, -0.4])
_USED_ELSEWHERE = 2.0  # added for a word that the pupil or the source has spelt correctly
_MOST_COMPARED = 25
_OFTEN_JOINED = (
    "a lot", "of course", "in fact", "at least", "even though", "even if", "every time", "i am",
    "each other", "as well", "in front", "no one", "high school", "do not", "did not", "does not",
    "thank you", "in order",
)  # fmt: skip


@lru_cache(maxsize=20_000)
def _keys(word: str) -> tuple[str, str]:
    """The word without doubled letters, and roughly as it sounds."""
    sound = word
    for pattern, replacement in _SOUNDS:
        sound = pattern.sub(replacement, sound)
    return _DOUBLED.sub(r"\1", word), sound


def frequency(candidate: str) -> float:
    """Two words together are rarer than either."""
    if " " not in candidate:
        return zipf(candidate)
    return 5.8 if candidate in _OFTEN_JOINED else sum(map(zipf, candidate.split())) - 8


def likeness(wrong: str, candidate: str) -> list[float]:
    (single, sound), (its_single, its_sound) = _keys(wrong), _keys(candidate.replace(" ", ""))
    return [
        OSA.distance(wrong, candidate),
        Indel.distance(wrong, candidate),
        OSA.distance(single, its_single),
        OSA.distance(sound, its_sound),
        wrong[0] != candidate[0],
        wrong.endswith("s") != candidate.endswith("s"),
        len(candidate) - len(wrong),
        sorted(wrong) == sorted(candidate),
        frequency(candidate),
        " " in candidate,
        wrong[-1] != candidate[-1],
    ]


class Suggester:
    """Compares a word with all of about its length, which is quick enough to need no index."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_initial: dict[str, list[str]] = {}
        for word in lexicon.offered:
            self._by_initial.setdefault(word[0], []).append(word)
        self._common = [word for word in lexicon.offered if zipf(word) >= 3.3]
        self._scored = lru_cache(maxsize=5000)(self._score)

    def suggestions(self, wrong: str, used: Container[str] = ()) -> list[tuple[str, float]]:
        """For a word in small letters, the likeliest first, each with its chance among them."""
        candidates, scores = self._scored(wrong)
        if not candidates:
            return []
        scores = scores + [_USED_ELSEWHERE * (word in used) for word in candidates]
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        return [(candidates[at], float(chances[at])) for at in np.argsort(-chances)[:4]]

    def candidates(self, wrong: str) -> list[str]:
        reach = 2 if len(wrong) < 6 else 3 if len(wrong) < 10 else 4
        near = self._near(wrong, self._by_initial.get(wrong[0], []), reach)
        near |= self._near(wrong, self._common, min(reach - 1, 2))
        ranked = sorted(near, key=lambda word: (near[word] - zipf(word) / 2, word))
        halves = [(wrong[:at], wrong[at:]) for at in range(1, len(wrong) - 1)]
        return ranked[:_MOST_COMPARED] + [
            f"{first} {second}"
            for first, second in halves
            if self._stands_alone(first)
            and self._stands_alone(second)
            or f"{first} {second}" in _OFTEN_JOINED
        ]

    def _stands_alone(self, word: str) -> bool:
        least = 3.8 if len(word) > 3 else 5 if len(word) == 3 else 6
        return word in self._lexicon.words and zipf(word) >= least

    @staticmethod
    def _near(wrong: str, words: list[str], reach: int) -> dict[str, float]:
        first, last = (bisect_left(words, len(wrong) + more, key=len) for more in (-2, reach + 1))
        found = process.extract(
            wrong, words[first:last], scorer=OSA.distance, score_cutoff=reach, limit=60
        )
        return {word: distance for word, distance, _ in found if word != wrong}

    def _score(self, wrong: str) -> tuple[list[str], np.ndarray]:
        candidates = self.candidates(wrong)
        measures = np.array([likeness(wrong, word) for word in candidates])
        return candidates, measures.reshape(-1, len(_WEIGHTS)) @ _WEIGHTS
