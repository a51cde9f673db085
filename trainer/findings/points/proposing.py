"""First drafts of a scheme, for the teacher to edit."""

import re
from collections import Counter

from trainer.findings.points.passages import pieces, terms
from trainer.findings.points.scheme import MOST_POINTS
from trainer.text.words import Span, count_words, sentence_spans

_STEP = re.compile(r";\s+|,?\s+(?:so that|because|therefore)\s+|,\s+(?:so|and|but|then)\s+")
_OPENER = re.compile(
    r"^(?:(?:and|but|so|yet|then|however|therefore|also|first(?=,)|second(?=,)|third(?=,)|finally)\b,?\s+)+",
    re.I,
)
_LEANS = re.compile(r"(?:he|she|it|they|this|these|that|which)\b", re.I)


def _as_point(words: str) -> str:
    words = _OPENER.sub("", " ".join(words.split())).rstrip(",;:")
    first = words.partition(" ")[0]
    words = words[0].upper() + words[1:] if first.islower() else words  # but not mRNA
    return words + "." if words[-1:].isalnum() and count_words(words) > 2 else words


def split_answer(model_answer: str) -> list[str]:
    """A point for each step of a model answer."""
    points: list[str] = []
    for start, end in pieces(model_answer):
        steps = _STEP.split(sentence := model_answer[start:end])
        points += steps if all(count_words(step) >= 3 for step in steps) else [sentence]
    return list(dict.fromkeys(map(_as_point, points)))[:MOST_POINTS]


def propose(source: str) -> list[str]:
    return list(dict.fromkeys(_as_point(source[start:end]) for start, end in central(source)))


def central(source: str) -> list[Span]:
    """The source's most central sentences, in its own order, each on something new."""
    sentences = [source[start:end] for start, end in pieces(source)]
    held = [terms(sentence) for sentence in sentences]
    users = Counter(term for theirs in held for term in theirs)
    worth = {term: min(count - 0.7, 3.0) for term, count in users.items()}
    last = {end for _, end in sentence_spans(source) if source[end : end + 1] in ("\n", "")}
    # A paragraph's first and last sentences tend to carry it.
    edges = [not start or source[start - 1] == "\n" or end in last for start, end in pieces(source)]

    def merit(at: int) -> float:
        central = sum(says * worth[term] for term, says in held[at].items()) / len(held[at]) ** 0.6
        alone = sentences[at][0].isupper() and not _LEANS.match(sentences[at])
        return float(central * (1.3 if edges[at] else 1) * (1 if alone else 0.7))

    left = [at for at, sentence in enumerate(sentences) if count_words(sentence) > 5 and held[at]]
    chosen = []
    for _ in range(min(max(len(left) // 2, 3), 8, len(left))):
        chosen.append(best := max(left, key=merit))
        left.remove(best)
        worth |= {term: worth[term] / 2 for term in held[best]}
    return [pieces(source)[at] for at in sorted(chosen)]
