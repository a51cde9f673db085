"""Words and marks with their places, and the sentences that a reader would see in them."""

import re
from functools import lru_cache
from typing import NamedTuple

from trainer.text.words import Span, plain

# Addresses, placeholders, initials and figures stay whole, so that nothing inside them is judged.
_TOKEN = re.compile(
    r"(?:https?://|www\.)\S{0,300}[\w/]|[\w.+-]{0,64}@\w[\w.-]{0,64}\w"
    r"|\w{1,64}\.(?:com|org|net|edu|gov|co\.uk)\b|(?:[A-Za-z]\.){2,6}(?!\w)|(?:[A-Z]\.){1,5}[A-Z]\b"
    r"|\d+(?:[.,:]\d+)+\w*|\w(?:[\w\u0300-\u036f\u00ad\u200b-\u200d]|['’´`](?=\w))*|\.{2,}|\S"
)
ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st jr sr vs etc eg ie approx ex p pg pp para fig inc ltd co mt ft al cf ca "
    "viz ibid vol ch eds dept govt sp spp ll eq conc aq esp avg wt oz lb lbs tsp tbsp".split()
)
_CLOSERS = frozenset("\"'”’)]")
STOPS = frozenset(".!?")


class Token(NamedTuple):
    start: int
    end: int
    text: str
    plain: str

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()


def tokens_of(text: str, within: Span | None = None) -> list[Token]:
    return list(_tokens_of(text, within))


@lru_cache(maxsize=1)  # the corrections ask, and then the ideas
def _tokens_of(text: str, within: Span | None) -> list[Token]:
    matches = _TOKEN.finditer(text, *(within or (0, len(text))))
    return [Token(*match.span(), word := match[0], plain(word)) for match in matches]


def sentence_starts(text: str, tokens: list[Token]) -> list[int]:
    """The number of the first token of each sentence."""
    starts, ended = [0] if tokens else [], False
    for at in range(1, len(tokens)):
        last, token = tokens[at - 1], tokens[at]
        gap = text[last.end : token.start]
        if last.text in STOPS:
            before = tokens[max(at - 2, 0)]
            initial = len(before.text) == 1 and before.text.isupper() and before.text != "I"
            ended = last.text != "." or not (before.plain in ABBREVIATIONS or initial)
        if token.text in STOPS or (token.text in _CLOSERS and not gap):
            continue
        # A line break before a small letter is only where the line was wrapped.
        if ended or gap.count("\n") > 1 or ("\n" in gap and not token.text[0].islower()):
            starts.append(at)
        ended = False
    return starts


def sentences_of(text: str, within: Span | None = None) -> list[Span]:
    tokens = tokens_of(text, within)
    starts = sentence_starts(text, tokens)
    return [
        (tokens[first].start, tokens[after - 1].end)
        for first, after in zip(starts, [*starts[1:], len(tokens)], strict=False)
    ]


class Parsed:
    """A text with its tokens, found once for all that looks at them."""

    def __init__(self, text: str, within: Span | None = None) -> None:
        self.text, self.within = text, within or (0, len(text))
        self.tokens = tokens_of(text, within)
        self.starts = frozenset(sentence_starts(text, self.tokens))

    def gap_before(self, at: int) -> str:
        return self.text[self.tokens[at - 1].end : self.tokens[at].start] if at else ""

    def plain_at(self, at: int) -> str:
        return self.tokens[at].plain if 0 <= at < len(self.tokens) else ""
