"""A passage and a statement, read together by the encoder as it was trained to read them."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from trainer.checkpoint.bundled import STYLE, shared_encoder
from trainer.encoder.kept import Kept
from trainer.encoder.reading import Reader
from trainer.encoder.windows import Window
from trainer.findings.points.passages import weight
from trainer.job import Job
from trainer.text.words import plain, word_spans

DEPTHS = (0, 3, 6, 9, 12)
_MOST_TOKENS = 96  # of each part, which only a text of very odd words reaches
_BATCH = 24
_PULL_DEPTH = DEPTHS.index(6)


@dataclass(frozen=True)
class Pair:
    passage: str
    statement: str
    question: str = ""  # read before the passage, which may lean on it, as "Because..." does


@dataclass(frozen=True)
class PairReading:
    """Means are weighted by how much each token's word says. The first axis follows DEPTHS."""

    opening: np.ndarray  # the last state of the opening token, which the entailment head reads
    statement: np.ndarray  # mean states
    passage: np.ndarray
    # Of each token's cosine with its nearest on the other side: the statement's mean, its
    # weakest word, and the passage's mean.
    matches: np.ndarray
    pull: np.ndarray  # for each word of the passage, how much of the statement is nearest to it


class PairReader:
    def __init__(self, scorers: Path, kept: Path | None = None) -> None:
        files = shared_encoder(scorers)
        self._reader, self._kept, self._hash = Reader(files, STYLE), Kept(kept), files.hash
        self._tokenizer = self._reader.preparer.tokenizer
        self._opening, self._closing = self._tokenizer.encode("").ids
        self.tokens_read = 0

    def read(self, pairs: Sequence[Pair], job: Job) -> Iterator[PairReading]:
        begun: Iterator[PairReading] = iter(())
        for first in range(0, len(pairs), _BATCH):
            job.check()
            # This batch is begun before the last one is taken, so that no core waits.
            last, begun = begun, self._begin(pairs[first : first + _BATCH], job)
            yield from last
        yield from begun

    def _begin(self, pairs: Sequence[Pair], job: Job) -> Iterator[PairReading]:
        known = {p: PairReading(**kept) for p in pairs if (kept := self._kept.get(self._name(p)))}
        fresh = {pair: self._window(pair) for pair in pairs if pair not in known}
        windows = [window for window, *_ in fresh.values()]
        self.tokens_read += sum(map(len, windows))
        encoded = iter(self._reader.encode(windows, job, DEPTHS) if windows else ())

        def finish(pair: Pair) -> PairReading:
            if pair not in known:
                _, weights, words = fresh[pair]
                known[pair] = _reading(next(encoded).states, weights[0], weights[1], words)
                self._kept.put(self._name(pair), vars(known[pair]))
            return known[pair]

        return map(finish, pairs)

    def _name(self, pair: Pair) -> str:
        return hashlib.sha256(json.dumps([self._hash, *astuple(pair)]).encode()).hexdigest()[:40]

    def _window(self, pair: Pair) -> tuple[Window, np.ndarray, np.ndarray]:
        """With each token's weight in the passage and in the statement, and its word's number."""
        question, passage, statement = map(
            self._tokens, (pair.question, pair.passage, pair.statement)
        )
        ids = np.array(
            [self._opening, *question.ids, *passage.ids, self._closing]
            + [*statement.ids, self._closing]
        )
        weights, start = np.zeros((2, len(ids)), dtype=np.float32), 1 + len(question)
        weights[0, start : start + len(passage)] = _weights(pair.passage, passage)
        weights[1, -1 - len(statement) : -1] = _weights(pair.statement, statement)
        weights[~weights.any(1), -1] = 1  # the tokenizer drops some characters altogether
        words, starts = np.zeros_like(ids), [start for start, _ in word_spans(pair.passage)][1:]
        words[start : start + len(passage)] = np.searchsorted(starts, _ends(passage))
        return Window(ids, np.zeros_like(ids)), weights, words

    def _tokens(self, text: str) -> Encoding:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        encoding.truncate(_MOST_TOKENS)
        return encoding


def _ends(tokens: Encoding) -> np.ndarray:
    return np.array([end for _, end in tokens.offsets])


def _weights(text: str, tokens: Encoding) -> np.ndarray:
    ends = _ends(tokens)
    weights = np.full(len(ends), 0.02)
    for start, end in word_spans(text):
        if (inside := (start < ends) & (ends <= end)).any():
            weights[inside] += weight(plain(text[start:end])) / inside.sum()
    return weights


def _reading(
    states: np.ndarray, passage: np.ndarray, statement: np.ndarray, words: np.ndarray
) -> PairReading:
    given, wanted = states[:, passage > 0], states[:, statement > 0]
    has, needs = passage[passage > 0] / passage.sum(), statement[statement > 0] / statement.sum()
    cosines = _unit(wanted) @ _unit(given).transpose(0, 2, 1)
    found = cosines.max(2)
    weakest = found[:, needs >= needs.max() / 4].min(1)
    matches = np.column_stack([found @ needs, weakest, cosines.max(1) @ has])
    nearest = words[passage > 0][cosines[_PULL_DEPTH].argmax(1)]
    pull = np.bincount(nearest, needs * found[_PULL_DEPTH].clip(min=0))
    return PairReading(states[-1, 0].copy(), needs @ wanted, has @ given, matches, pull)


def _unit(states: np.ndarray) -> np.ndarray:
    return states / np.linalg.norm(states, axis=-1, keepdims=True)
