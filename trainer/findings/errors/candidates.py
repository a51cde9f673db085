"""Which word a misspelling was meant to be, going by its letters alone."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel, Levenshtein

from trainer.findings.errors.choosing import Measures, Weights, weighed
from trainer.findings.lexicon import Lexicon
from trainer.text.english1.features import zipf

_SOUNDS = [
    (re.compile(pattern, re.MULTILINE), sound)
    for pattern, sound in (
        ("[' ]", ""), ("(?<=[ao]u)gh(?=$|s$|ed$|ing$|ter$)", "f"), ("qu", "kw"),
        ("(?<=[aeiou])ll?(?=[dk])", ""),
        ("ph", "f"), ("[tsc]i(?=[aou])|sh|(?<=s)s(?=u)", "S"), ("t?ch|t(?=ur)", "C"),
        ("x?c(?=[eiy])|z", "s"), ("ck|c|q", "k"), ("x", "ks"), ("d?g(?=[eiy])", "j"),
        ("^[kg]n|gn$|mn$", "n"), ("^wr", "r"), ("^ps", "s"), ("mb$", "m"), ("wh", "w"),
        ("(?<=[aeiou])gh", ""), ("(?<=[^aeiou\n])le$", "al"), (r"(.)\1", r"\1"),
        ("(?<=..)e$", ""), ("[aeiouy]+(?:w(?![aeiouy]))?", "a"),
    )
]  # fmt: skip
_DOUBLED = re.compile(r"(.)\1")
_VOWELS = str.maketrans("aeiouy", "VVVVVV")
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, key in enumerate(keys)
}
_MOST_COMPARED = 20
_OFTEN_JOINED = (
    "a lot", "of course", "in fact", "at least", "even though", "even if", "every time", "i am",
    "each other", "as well", "in front", "no one", "high school", "do not", "did not", "does not",
    "thank you", "in order", "a bit", "a little", "a few", "in case", "in spite", "at all",
)  # fmt: skip
_RUDE = re.compile(  # never offered to a child
    r"fuck|shit|bitch|whore|slut|porn|nigg|\b(?:cunt|cock|dick|tit|boob|ass|arse|asshole|piss\w*"
    r"|crap|wank\w*|twat|bastard|puss(?:y|ie)|fag|faggot|retard\w*|rape|raped|penis|anus|anal"
    r"|sex|sexy|horny|damn|cum|dyke|poof|coon|spic)(?:e?s)?\b"
)
_ENDINGS = {"ed": ("past", "participle"), "s": ("plural", "third"), "ing": ("ing",)}


def _sounded(words: str) -> str:
    for pattern, replacement in _SOUNDS:
        words = pattern.sub(replacement, words)
    return words


@lru_cache(maxsize=20_000)
def _keys(word: str) -> tuple[str, str]:
    """The word without doubled letters, and roughly as it sounds."""
    return _DOUBLED.sub(r"\1", word), _sounded(word)


def sounds_alike(one: str, other: str) -> bool:
    return _keys(one)[1] == _keys(other)[1]


def frequency(candidate: str) -> float:
    """Two words together are rarer than either."""
    if " " not in candidate:
        return zipf(candidate)
    return 5.8 if candidate in _OFTEN_JOINED else sum(map(zipf, candidate.split())) - 8


def _slips(wrong: str, candidate: str) -> Iterator[str]:
    """Names each letter that is left out, added or changed, both exactly and by its sort."""
    for edit in Levenshtein.editops(candidate, wrong):
        what, at, there = edit.tag, edit.src_pos, edit.dest_pos
        meant = "" if what == "insert" else candidate[at]
        written = "" if what == "delete" else wrong[there]
        word, place = (wrong, there) if what == "insert" else (candidate, at)
        beside = word[max(place - 1, 0) : place] + word[place + 1 : place + 2]
        if what != "replace" and word[place] in beside:
            yield f"{what} double"
            continue
        yield f"{meant}>{written}"
        yield f"{what} {(meant + written).translate(_VOWELS).count('V')} vowels"
        if place == len(word) - 1:
            yield f"{meant}>{written} last"
        if any(_adjoin(written, key) for key in meant or beside):
            yield f"{what} next key"


def _adjoin(one: str, other: str) -> bool:
    if one not in _KEYS or other not in _KEYS:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[one], _KEYS[other], strict=True))


def _letters(word: str) -> int:
    """A bit for each different letter. The rare ones outside a to z share theirs."""
    return sum({1 << ord(letter) % 32 for letter in word})


class WordList:
    def __init__(self, words: list[str]) -> None:
        """The shortest come first."""
        self.words, self._letters = words, np.array([*map(_letters, words)], np.uint32)

    def within(self, wrong: str, reach: int) -> dict[str, float]:
        """Those of about its length that are so few edits away, each with how many."""
        lengths = len(wrong) - 2, len(wrong) + reach + 1
        first, last = (bisect_left(self.words, length, key=len) for length in lengths)
        # Each letter that only one of two words has takes an edit, which rules out most at once.
        theirs, own = self._letters[first:last], np.uint32(_letters(wrong))
        fewest = np.maximum(np.bitwise_count(theirs & ~own), np.bitwise_count(own & ~theirs))
        words = [self.words[at] for at in (first + np.flatnonzero(fewest <= reach)).tolist()]
        found = process.extract(wrong, words, scorer=OSA.distance, score_cutoff=reach, limit=60)
        return {word: distance for word, distance, _ in found}


class WordSuggester:
    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        """`weights` are for the names that `measures` gives."""
        self._lexicon, self._weights = lexicon, weights
        self._by_initial = cache(lambda a: WordList([w for w in lexicon.offered if w[0] == a]))
        self._common = WordList([word for word in lexicon.offered if zipf(word) >= 3.3])
        self.suggestions = lru_cache(maxsize=5000)(self._suggestions)

    def _suggestions(self, wrong: str) -> list[tuple[str, float]]:
        """For a word in small letters, the likeliest first, each with its log odds."""
        scores = {
            word: weighed(self._weights, measures)
            for word, measures in self.measures(wrong).items()
        }
        return sorted(scores.items(), key=lambda each: -each[1])[:6]

    def measures(self, wrong: str) -> dict[str, Measures]:
        """Of each word that may be meant."""
        by_rule = set(self.by_rule(wrong))
        return {
            word: self._likeness(wrong, word) | {"by rule": word in by_rule}
            for word in sorted({*self._near(wrong), *self._split(wrong), *by_rule} - {wrong})
            if not _RUDE.search(word)
        }

    def _likeness(self, wrong: str, word: str) -> Measures:
        (single, sound), (its_single, its_sound) = _keys(wrong), _keys(word)
        distance, often = OSA.distance(wrong, word), frequency(word)
        measures: Measures = defaultdict(float)
        measures |= {
            "any": 1,
            "edits": distance,
            "share edited": 5 * distance / len(wrong),
            "swapped": Levenshtein.distance(wrong, word) - distance,
            "letters apart": Indel.distance(sorted(wrong), sorted(word)),
            "edits but doubles": OSA.distance(single, its_single),
            "sounds apart": OSA.distance(sound, its_sound),
            "same sound": sound == its_sound,
            "other first letter": wrong[0] != word[0],
            "other first sound": sound[:1] != its_sound[:1],
            "other last sound": sound[-1:] != its_sound[-1:],
            "other ending": any(
                wrong.endswith(end) != word.endswith(end) for end in (*_ENDINGS, "ly")
            ),
            "same letters": sorted(wrong) == sorted(word),
            "frequency": often,
            "very common": max(often - 5.5, 0),
            "rare": max(3.5 - often, 0),
            "two words": " " in word,
            "often joined": word in _OFTEN_JOINED,
            "name": word in self._lexicon.names,
        }
        for slip in _slips(wrong, word):
            measures[slip] += 1
        return measures

    def _near(self, wrong: str) -> list[str]:
        reach = 2 if len(wrong) < 6 else 3 if len(wrong) < 10 else 4
        near = self._by_initial(wrong[0]).within(wrong, reach)
        near |= self._common.within(wrong, min(reach - 1, 2))
        ranked = sorted(near, key=lambda word: (near[word] - zipf(word) / 2, word))
        alike = self._by_sound.get(_keys(wrong)[1], [])
        return ranked[:_MOST_COMPARED] + sorted(alike, key=lambda w: OSA.distance(w, wrong))[:5]

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        sounds = _sounded("\n".join(self._common.words)).split("\n")
        for word, sound in zip(self._common.words, sounds, strict=True):
            words[sound].append(word)
        return words

    def _split(self, wrong: str) -> Iterator[str]:
        for at in range(1, len(wrong) - 1):
            both = f"{wrong[:at]} {wrong[at:]}"
            if both in _OFTEN_JOINED or all(map(self._stands_alone, both.split())):
                yield both

    def _stands_alone(self, word: str) -> bool:
        least = 3.8 if len(word) > 3 else 5 if len(word) == 3 else 6
        return word in self._lexicon.words and zipf(word) >= least

    def by_rule(self, wrong: str) -> Iterator[str]:
        """The forms that are meant by such as "choosed", "companys" and "childrens"."""
        for ending, names in _ENDINGS.items():
            if (stem := wrong.removesuffix(ending)) == wrong:
                continue
            stems = [stem, stem.removesuffix("e")] if ending == "s" else [stem, f"{stem}e"]
            for base in (*stems, _DOUBLED.sub(r"\1", stem)):
                forms = self._lexicon.forms(base) if len(base) > 1 else {}
                yield from (forms[name] for name in names if name in forms)
