"""Telling a second draft from the answer to another question."""

import re
from collections.abc import Collection

from aesdesk.grading.entries import Entry
from trainer.text.words import ngrams, plain_words

# Two essays by one pupil share a few stock phrases. Even a thorough rewrite keeps far more.
_SHARE_KEPT = 0.2
_PHRASE_WORDS = 3
_ABOUT_THE_FORM = re.compile(r"\b(?:paste|type|enter|upload|below|here|box)\b", re.I)


def is_other_work(entry: Entry, held: Collection[str]) -> bool:
    """Whether the entry would put something unrelated in the place of a pupil's earlier texts."""
    return bool(entry.text and held) and not any(
        share_kept(text, earlier) >= _SHARE_KEPT for text in entry.texts for earlier in held
    )


def share_kept(text: str, earlier: str) -> float:
    """How much of the shorter text is also in the longer, by phrases."""
    words, old_words = plain_words(text), plain_words(earlier)
    size = min(_PHRASE_WORDS, len(words), len(old_words))
    if not size:
        return 1
    phrases, old_phrases = set(ngrams(words, size)), set(ngrams(old_words, size))
    return len(phrases & old_phrases) / min(len(phrases), len(old_phrases))


def question_in(heading: str) -> str:
    """A form heads each column with its question, unless it only says where to type."""
    is_question = len(heading.split()) >= (4 if "?" in heading else 7)
    return heading if is_question and not _ABOUT_THE_FORM.search(heading) else ""


def is_other_question(question: str, prompt: str) -> bool:
    ours, theirs = ({w for w in plain_words(text) if len(w) > 3} for text in (question, prompt))
    return len(ours & theirs) < 0.7 * min(len(ours), len(theirs))
