"""From a text to what an encoder takes in. Training and scoring share every step."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from trainer.checkpoint.manifest import ReadingStyle
from trainer.text.english1.cleaning import as_written, with_neutral_names, without_repeats
from trainer.text.english1.features import TEXT_FEATURES, text_features
from trainer.text.english1.overlap import OVERLAP_FEATURES, copied_spans, overlap_features
from trainer.text.english1.rewording import REWORDING_FEATURES, rewording_features

ALL_FEATURES = TEXT_FEATURES + OVERLAP_FEATURES + REWORDING_FEATURES
_COPIED_RUN = 3


@dataclass(frozen=True)
class Window:
    """A stretch of text tokens between the encoder's opening and closing token."""

    ids: np.ndarray
    types: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Prepared:
    windows: list[Window]
    token_ends: np.ndarray  # for each text token, where its last character is in the original
    features: dict[str, float]


class Preparer:
    def __init__(self, tokenizer: Tokenizer, style: ReadingStyle) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a pupil's "[SEP]" is only text
        self._tokenizer = tokenizer
        self._opening, self._closing = tokenizer.encode("").ids
        self._style = style

    @classmethod
    def open(cls, encoder_folder: Path, style: ReadingStyle) -> "Preparer":
        return cls(Tokenizer.from_file(str(encoder_folder / "tokenizer.json")), style)

    def prepare(self, text: str, source: str = "") -> Prepared:
        cleaned = without_repeats(text) if self._style.clean else as_written(text)
        features = text_features(cleaned.text) | overlap_features(cleaned.text, source)
        features |= rewording_features(cleaned.text, source)
        if self._style.clean:
            cleaned = with_neutral_names(cleaned)

        encoding = self._tokenizer.encode(cleaned.text, add_special_tokens=False)
        ids = np.array(encoding.ids, dtype=np.int64)
        ends = np.array([max(end - 1, 0) for _, end in encoding.offsets], dtype=np.int64)
        copied = np.zeros(len(cleaned.text), dtype=np.int64)
        if self._style.marks_copied:
            for start, end in copied_spans(cleaned.text, source, _COPIED_RUN):
                copied[start:end] = 1

        parts = self._cut(len(ids))
        windows = [
            Window(
                np.concatenate([[self._opening], ids[part], [self._closing]]),
                np.pad(copied[ends[part]], 1),
            )
            for part in parts
        ]
        return Prepared(windows, cleaned.origin[ends[np.concatenate(parts)]], features)

    def _cut(self, tokens: int) -> list[np.ndarray]:
        room = self._style.window - 2
        positions = np.arange(tokens)
        if self._style.part == "first":
            return [positions[:room]]
        if self._style.part == "last":
            return [positions[-room:]]
        # Windows of equal length, so that no scrap is read without its context.
        return np.array_split(positions, max(math.ceil(tokens / room), 1))
