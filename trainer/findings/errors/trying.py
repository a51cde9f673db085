"""Tries fixes in their sentences: the encoder reads each, and the grammar head says what it doubts."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from trainer.encoder.reading import Reader, Tokens
from trainer.encoder.windows import Window
from trainer.findings.errors.choosing import Measures, Option
from trainer.findings.errors.grammar import GrammarHead, token_ids
from trainer.findings.lexicon import Lexicon
from trainer.findings.weights import DEPTHS, token_states
from trainer.job import Job
from trainer.text.tokens import Parsed
from trainer.text.words import Span

_REACH = 7  # tokens on either side
_MOST_LETTERS = 60  # on either side, since a token can be a long address
_MOST_PIECES = 512  # all that the encoder can take, which only long codes reach
# Each window has a cost of its own, but in a longer one all fixes look better.
_TO_A_WINDOW = 6  # passages


class Replacement(NamedTuple):
    start: int
    end: int
    fix: str


class _Passage(NamedTuple):
    text: str
    changed: Span


class Trier:
    def __init__(self, reader: Reader, head: GrammarHead, lexicon: Lexicon) -> None:
        self._reader, self._head, self._lexicon = reader, head, lexicon

    def begin(
        self, parsed: Parsed, rivals: Sequence[Sequence[Option]], settled: Sequence[Replacement]
    ) -> Callable[[], None]:
        """Sets the encoder to work, and returns what finishes the trial.

        That adds to each option's measures the log odds of an error in it and on either side.
        `settled` are made around it, in the order of the text, so that other slips do not mislead.
        """
        options = [option for each in rivals for option in each]
        # They are dealt in turn, so rivals never share a window, where each would give the other away.
        count = max([math.ceil(len(options) / _TO_A_WINDOW), *map(len, rivals)])
        groups = [options[first::count] for first in range(count)]
        passages = [[_passage(parsed, change_of(o), settled) for o in group] for group in groups]
        texts = ["".join(passage.text for passage in own) for own in passages]
        pieces = [self._reader.preparer.tokenizer.encode(text) for text in texts]
        for each in pieces:
            each.truncate(_MOST_PIECES)
        windows = [
            Window(ids, 0 * ids) for ids in (np.array(each.ids, np.int64) for each in pieces)
        ]
        encoded = self._reader.encode(windows, Job(), DEPTHS) if windows else ()

        def finish() -> None:
            for group, own, text, cut, each in zip(
                groups, passages, texts, pieces, encoded, strict=True
            ):
                states = dict(zip(DEPTHS, each.states[:, 1:-1], strict=True))
                read = Tokens(np.array(cut.offsets[1:-1]), states)
                for option, doubt in zip(group, self._doubts(Parsed(text), read, own), strict=True):
                    option.measures.update(doubt)

        return finish

    def _doubts(self, parsed: Parsed, read: Tokens, own: Sequence[_Passage]) -> Iterator[Measures]:
        starts, ends = np.array([token[:2] for token in parsed.tokens]).T
        done, last, changed = 0, len(starts) - 1, []
        for text, (start, end) in own:
            first = min(int(ends.searchsorted(done + start, "right")), last)
            changed.append((first, max(int(starts.searchsorted(done + end)), first + 1)))
            done += len(text)
        # The head sees a token with its two neighbours, so those further off can be left out.
        near = {at for first, after in changed for at in range(first - 2, after + 2)}
        places = sorted(at for at in near if 0 <= at <= last)
        states = token_states([parsed.tokens[at] for at in places], read).states
        ids = token_ids(parsed, self._head.vocabulary, self._lexicon, places)
        odds = np.zeros(last + 1)
        odds[places] = self._head.outputs(states, ids)[:, 0]
        for first, after in changed:
            yield {
                "doubt in it": float(odds[first:after].max()),
                "doubt before": float(odds[max(first - 1, 0)]),
                "doubt after": float(odds[min(after, last)]),
            }


def change_of(option: Option) -> Replacement:
    return Replacement(*option.span, option.fixes[0])


def _passage(parsed: Parsed, change: Replacement, settled: Sequence[Replacement]) -> _Passage:
    tokens = parsed.tokens
    at = min(bisect_right(tokens, change.start, key=lambda token: token.end), len(tokens) - 1)
    first, last = max(at - _REACH, 0), min(at + _REACH, len(tokens) - 1)
    first = max((n for n in range(first, at) if n in parsed.starts), default=first)
    last = next((n - 1 for n in range(at + 2, last + 1) if n in parsed.starts), last)
    before = _mended(parsed.text, tokens[first].start, change.start, settled)
    after = _mended(parsed.text, change.end, tokens[last].end, settled)
    before, after = before[-_MOST_LETTERS:], after[:_MOST_LETTERS]
    return _Passage(f"{before}{change.fix}{after}\n", (len(before), len(before + change.fix)))


def _mended(text: str, start: int, end: int, changes: Sequence[Replacement]) -> str:
    pieces = []
    for change in changes[bisect_left(changes, start, key=lambda each: each.start) :]:
        if change.end > end:
            break
        pieces += [text[start : change.start], change.fix]
        start = change.end
    return "".join([*pieces, text[start:end]])
