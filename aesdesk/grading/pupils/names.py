"""Comparing people's names, from the same to only worth asking about."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

LONGEST = 100  # characters


def shortened(name: str) -> str:
    return name if len(name) <= LONGEST else name[: LONGEST - 1] + "…"


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """Equal for the same name: "MÜLLER, René" is "René Müller".

    Marks and order are kept, since Hùng and Hưng are two people, as are Li Wei and Wei Li.
    """
    surname, comma, given = unicodedata.normalize("NFKC", name).casefold().partition(",")
    ordered = re.sub("['’ʼ]", "", f"{given} {surname}" if comma else surname)
    # Not \w, which leaves out the vowel signs of Indian scripts.
    return tuple(
        "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in ordered).split()
    )


def agree(first: str, second: str) -> bool:
    """Whether one name is the other, or a shorter form of it: "Sam", "S. Lee" and "Sam Lee"."""
    short, full = sorted(
        (name_words(first), name_words(second)), key=lambda w: (len(w), len("".join(w)))
    )
    rest = iter(full)
    return all(any(word in (other, other[0]) for other in rest) for word in short)


def agree_loosely(first: str, second: str) -> bool:
    """The same apart from accents, order and spaces, which is enough beside an equal id."""
    ours, theirs = _unaccented(first), _unaccented(second)
    if agree(first, second) or set(ours) <= set(theirs) or set(theirs) <= set(ours):
        return True
    return _runs_together(ours, theirs) or _runs_together(theirs, ours)


def could_be_one_person(first: str, second: str) -> bool:
    ours, theirs = " ".join(_unaccented(first)), " ".join(_unaccented(second))
    return (
        agree_loosely(first, second) or difflib.SequenceMatcher(None, ours, theirs).ratio() >= 0.8
    )


@lru_cache(maxsize=4096)
def _unaccented(name: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", " ".join(name_words(name)))
    return tuple(sorted("".join(c for c in letters if not unicodedata.combining(c)).split()))


def _runs_together(joined: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Canvas writes Ana Silva as silvaana."""
    if len(joined) != 1 or len(words) > 6 or len(joined[0]) != sum(map(len, words)):
        return False
    return joined[0] in map("".join, permutations(words))
