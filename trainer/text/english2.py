"""What text pipeline english-2 adds to english-1. Saved scorers depend on it, so it never changes."""

from collections.abc import Sequence

from trainer.text.body import body_span
from trainer.text.english1.cleaning import Cleaned, without_repeats
from trainer.text.words import Span, count_words

_SUREST = 3.0  # log odds; one odd sentence must not decide alone
_USUAL_SENTENCE = 18  # words
_ENOUGH = 5.0


def body_without_repeats(text: str) -> Cleaned:
    start, end = body_span(text)
    body = without_repeats(text[start:end])
    return Cleaned(body.text, body.origin + start)


def empty_passages(text: str, sentences: Sequence[Span], odds: Sequence[float]) -> list[Span]:
    """Runs of sentences whose evidence adds up to enough. Anyone may write one empty sentence."""
    passages, first, last, total, best = [], 0, 0, 0.0, 0.0
    for at, ((start, end), own) in enumerate(zip(sentences, odds, strict=True)):
        length = min(count_words(text[start:end]) / _USUAL_SENTENCE, 1.5)
        total += length * min(max(own, -_SUREST), _SUREST)
        if total > best:
            best, last = total, at
        if total <= max(best - _ENOUGH, 0) or at == len(sentences) - 1:
            if best >= _ENOUGH:
                passages.append((sentences[first][0], sentences[last][1]))
            first, total, best = at + 1, 0, 0
    return passages
