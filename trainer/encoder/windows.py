"""From a text to what an encoder takes in. Training and scoring share every step."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Regex, Tokenizer, models, normalizers

from trainer.checkpoint.manifest import ReadingStyle
from trainer.text.english1.cleaning import as_written
from trainer.text.english1.overlap import copied_spans
from trainer.text.pipelines import pipeline_named
from trainer.text.words import sentence_spans

_COPIED_RUN = 3
# Rounding errors average out over a text's tokens, so a short text is not rounded.
_FEWEST_TO_ROUND = 98


@dataclass(frozen=True)
class Window:
    """A stretch of text tokens between the encoder's opening and closing token."""

    ids: np.ndarray
    types: np.ndarray
    exact: bool = False  # never multiplied in 8 bits

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Prepared:
    windows: list[Window]
    spans: np.ndarray  # (text tokens, 2): where each is in the text as submitted
    features: dict[str, float]


class Preparer:
    def __init__(self, tokenizer: Tokenizer, style: ReadingStyle) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a pupil's "[SEP]" is only text
        if isinstance(tokenizer.model, models.Unigram):  # which also has it among its words
            unbracket = normalizers.Replace(Regex(r"\[(?=(SEP|CLS|PAD|MASK)\])"), "(")
            steps = filter(None, [tokenizer.normalizer, unbracket])
            tokenizer.normalizer = normalizers.Sequence(list(steps))
        self.tokenizer, self.pipeline = tokenizer, pipeline_named(style.pipeline)
        self._opening, self._closing = tokenizer.encode("").ids
        self._style = style

    @classmethod
    def open(cls, encoder_folder: Path, style: ReadingStyle) -> "Preparer":
        return cls(Tokenizer.from_file(str(encoder_folder / "tokenizer.json")), style)

    def prepare(self, text: str, source: str = "") -> Prepared:
        cleaned = self.pipeline.scored_part(text) if self._style.clean else as_written(text)
        features = self.pipeline.measure(cleaned.text, source)
        if self._style.clean:
            cleaned = self.pipeline.for_encoder(cleaned)

        encoding = self.tokenizer.encode(cleaned.text, add_special_tokens=False)
        ids = np.array(encoding.ids, dtype=np.int64)
        offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
        ends = np.maximum(offsets[:, 1] - 1, 0)
        copied = np.zeros(len(cleaned.text), dtype=np.int64)
        if self._style.marks_copied:
            for start, end in copied_spans(cleaned.text, source, _COPIED_RUN):
                copied[start:end] = 1

        parts = self._cut(cleaned.text, ends)
        read = np.concatenate(parts)
        windows = [
            Window(
                np.concatenate([[self._opening], ids[part], [self._closing]]),
                np.pad(copied[ends[part]], 1),
                exact=len(read) < _FEWEST_TO_ROUND,
            )
            for part in parts
        ]
        firsts, lasts = np.minimum(offsets[read, 0], ends[read]), ends[read]
        spans = np.column_stack([cleaned.origin[firsts], cleaned.origin[lasts] + 1])
        return Prepared(windows, spans, features)

    def _cut(self, text: str, ends: np.ndarray) -> list[np.ndarray]:
        room = self._style.window - 2
        positions = np.arange(len(ends))
        if self._style.part == "first":
            return [positions[:room]]
        if self._style.part == "last":
            return [positions[-room:]]
        if self._style.whole_sentences:
            starts = ends.searchsorted([start for start, _ in sentence_spans(text)])
            return np.split(positions, _cuts_between_sentences(len(ends), starts, room))
        # Windows of equal length, so that no scrap is read without its context.
        return np.array_split(positions, max(math.ceil(len(ends) / room), 1))


def _cuts_between_sentences(tokens: int, starts: np.ndarray, room: int) -> list[int]:
    """Each is at the sentence's start nearest to an equal share of what is left."""
    cuts = [0]
    while (left := tokens - cuts[-1]) > room:
        equal = cuts[-1] + left // math.ceil(left / (0.9 * room))
        first, last = starts.searchsorted([cuts[-1] + room // 3, cuts[-1] + room], "right")
        near = starts[first:last]
        cuts.append(int(near[np.abs(near - equal).argmin()]) if len(near) else equal)
    return cuts[1:]
