import hashlib
import re
from functools import lru_cache

_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f]|['’](?=[^\W_]))*")
_SENTENCE = re.compile(
    r"[^\s].*?(?:(?:(?<![.!?])|(?<=\A[.!?])|(?<=\s[.!?]))[.!?]++[\"'”’)]*+(?=\s|[A-Z]|$)|$)",
    re.MULTILINE,
)

Span = tuple[int, int]


def word_spans(text: str) -> list[Span]:
    return list(_word_spans(text))


@lru_cache(maxsize=32)  # as for sentences
def _word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]


def plain(word: str) -> str:
    return word.lower().replace("’", "'")


def plain_words(text: str) -> list[str]:
    return plain(" ".join(_WORD.findall(text))).split()


def digest(text: str) -> int:
    """A number that recognises a text, whatever its spacing, and gives none of it away."""
    return int.from_bytes(hashlib.sha256(" ".join(plain_words(text)).encode()).digest()[:7])


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def is_blank(text: str) -> bool:
    return _WORD.search(text) is None


def sentence_spans(text: str) -> list[Span]:
    return list(_sentence_spans(text))


@lru_cache(maxsize=32)  # each step of a reading asks, and a batch of texts is read at once
def _sentence_spans(text: str) -> list[Span]:
    return [match.span() for match in _SENTENCE.finditer(text) if not is_blank(match.group())]


def ngrams(words: list[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[offset:] for offset in range(size)), strict=False))
