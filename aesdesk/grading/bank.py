"""Finding a comment in the bank."""

from collections.abc import Sequence

from aesdesk.grading.records import Banked
from trainer.text.words import plain_words


def matching(bank: Sequence[Banked], typed: str) -> list[Banked]:
    """Those in which each typed word starts a word of the comment or its group, in any order."""
    wanted = plain_words(typed)

    def matches(comment: Banked) -> bool:
        words = plain_words(f"{comment.group} {comment.text}")
        return all(any(word.startswith(start) for word in words) for start in wanted)

    return list(filter(matches, bank))
