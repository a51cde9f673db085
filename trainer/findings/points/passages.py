"""Words that two texts share, and the passage of a text that bears on a statement."""

import re
from functools import lru_cache

from trainer.text.english1.features import zipf
from trainer.text.words import Span, count_words, plain_words, sentence_spans, word_spans

_LONGEST_PIECE = 26  # words
_LEAST_GAIN = 0.2  # of the best piece's, for another to be read with it
_CLAUSE = re.compile(
    r"[;:]\s+|\s[-–—]+\s|,\s+(?=(?:and|but|so|while|whereas|which|then|because|although)\b)"
)
_WEAK_BREAK = re.compile(r",\s+|\s+(?=(?:and|but|so|because|then|also)\b)")
_ENDING = re.compile(
    r"(?<=...)(?:at(?:ions?|e[sd]?|ing)|ions?|ingly|ings?|edly|ied|ies|ed|es|ly|e|y|(?<!s)s)$"
)
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|nothing|neither|nor|cannot|without"
    r"|(?:is|are|was|were|do|does|did|ca|wo|could|would|should|has|have|had)n['’]?t)\b",
    re.I,
)
LITTLE_WORDS = frozenset(
    "a an the of to in on at by for from with as is are was were be been being am it its it's "
    "this that these those there they them their he she his her him we our you your i my me and "
    "or but so because if then than which who what when how why do does did has have had will "
    "would can could should also very just into".split()
)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    bare = _ENDING.sub("", word.removesuffix("'s"))
    return (
        (bare[:-1] if len(bare) > 3 and bare[-1] == bare[-2] else bare) if bare.isalpha() else word
    )


def weight(word: str) -> float:
    """How much a lower-case word says: nothing for "the", and most for a rare one."""
    return 0 if word in LITTLE_WORDS else min(max(7 - zipf(word), 0.7), 3.5)


@lru_cache(maxsize=8192)
def terms(text: str) -> dict[str, float]:
    """The stem and weight of each word that says something."""
    return {stem(word): says for word in plain_words(text) if (says := weight(word))}


def covered(wanted: dict[str, float], given: dict[str, float]) -> float:
    """The share of the wanted terms, by weight, that are among the given ones."""
    total = sum(wanted.values())
    return sum(says for term, says in wanted.items() if term in given) / total if total else 0


def negations(text: str) -> list[Span]:
    return [match.span() for match in _NEGATION.finditer(text)]


@lru_cache(maxsize=1024)
def pieces(text: str, longest: int = _LONGEST_PIECE) -> tuple[Span, ...]:
    """Sentences, with the long ones cut at their clauses. Pupils often leave out full stops."""
    return tuple(piece for span in sentence_spans(text) for piece in _cut(text, span, longest))


def clauses(text: str, span: Span) -> list[Span]:
    """A piece cut at its commas and joining words, wherever that leaves three words on each side."""
    (start, end), found = span, []
    for cut in _WEAK_BREAK.finditer(text, start, end):
        if min(count_words(text[start : cut.start()]), count_words(text[cut.end() : end])) >= 3:
            found.append((start, cut.start()))
            start = cut.end()
    return [*found, (start, end)]


def _cut(text: str, span: Span, longest: int) -> list[Span]:
    start, end = span
    words = word_spans(text[start:end])
    if len(words) <= longest:
        return [span]
    first, last, middle = (start + words[at][0] for at in (4, -4, len(words) // 2))
    breaks = [m.span() for m in _CLAUSE.finditer(text, first, last)]
    breaks = breaks or [m.span() for m in _WEAK_BREAK.finditer(text, first, last)]
    before, after = min(breaks or [(middle, middle)], key=lambda at: abs(at[0] - middle))
    return _cut(text, (start, before), longest) + _cut(text, (after, end), longest)


def bearing_on(texts: list[str], statement: str, room: int, fill: bool = True) -> list[int]:
    """The piece that has most of the statement, and then others, to at most `room` words.

    The passage takes in whichever pieces add most of the statement, and then, to fill the room,
    the neighbours: the earlier one first, since that is where a pronoun's noun is.
    """
    wanted, held = terms(statement), [terms(text) for text in texts]
    if not fill:  # a stray "not" from elsewhere in a source would only mislead
        wanted = {term: says for term, says in wanted.items() if not negations(term)}
    # A term that many pieces have does not tell them apart.
    users = {term: sum(term in theirs for theirs in held) for term in wanted}
    lacking = {term: says / max(users[term], 1) ** 0.5 for term, says in wanted.items()}
    sizes = [count_words(text) for text in texts]

    def gain(at: int) -> float:
        return sum(says for term, says in lacking.items() if term in held[at])

    best = max(range(len(texts)), key=gain)
    chosen, room, enough = [best], room - sizes[best], gain(best) * _LEAST_GAIN
    while True:
        lacking = {term: says for term, says in lacking.items() if term not in held[chosen[-1]]}
        fitting = [at for at, size in enumerate(sizes) if size <= room and at not in chosen]
        if not fitting or not (fill or max(map(gain, fitting)) > enough):
            break
        chosen.append(max(fitting, key=lambda at: (gain(at), -abs(at - best + 0.25))))
        room -= sizes[chosen[-1]]
    return chosen
