"""A reading is all that a head needs to know of a text. It is the costly part, so it is kept."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from trainer.checkpoint.folder import write_tensors
from trainer.checkpoint.manifest import ReadingStyle
from trainer.encoder.engine import Encoded, Engine
from trainer.encoder.highlights import word_attention
from trainer.encoder.onnx_engine import OnnxEngine, known_architecture
from trainer.encoder.windows import ALL_FEATURES, Prepared, Preparer, Window
from trainer.job import Job
from trainer.text.english1.topics import key_words

Text = tuple[str, str]  # a text and its source, which is empty for an essay


@dataclass(frozen=True)
class Reading:
    layers: np.ndarray
    pooled: np.ndarray
    features: dict[str, float]
    attention: np.ndarray  # per word of the text as submitted
    key_words: np.ndarray  # checksums, each once


class Reader:
    def __init__(
        self, encoder: Path, encoder_hash: str, style: ReadingStyle, device: str, kept: Path | None
    ) -> None:
        self.device = device
        self.engine: Engine | None = None  # started by the first text that has no kept reading
        self._encoder, self._style, self._kept = encoder, style, kept
        self._prepare = Preparer.open(encoder, style).prepare
        self._identity = [encoder_hash, repr(style), ALL_FEATURES]

    def read(self, texts: Sequence[Text], job: Job, keep: bool = True) -> Iterator[Reading]:
        """Readings in the order of the texts, with progress and a check for Cancel as it goes."""
        first = done = 0
        begun: Iterator[Reading] = iter(())
        while first < len(texts):
            job.check()
            job.progress(done, len(texts), "Reading")
            # Batches start small, so that the first score comes soon.
            batch = texts[first : first + min(first + 1, 6 if self.device == "cpu" else 64)]
            # This batch is begun before the last one is taken, so that no core waits.
            last, begun = begun, self._begin(batch, job, keep)
            yield from last
            done, first = first, first + len(batch)
        yield from begun

    def _begin(self, batch: Sequence[Text], job: Job, keep: bool) -> Iterator[Reading]:
        readings = {text: kept for text in batch if (kept := self._recall(text))}
        fresh = {text: self._prepare(*text) for text in batch if text not in readings}
        windows = [window for prepared in fresh.values() for window in prepared.windows]
        encoded = iter(self._encode(windows, job) if windows else ())

        def finish(text: Text) -> Reading:
            if text not in readings:
                prepared = fresh[text]
                readings[text] = _join(text[0], prepared, [next(encoded) for _ in prepared.windows])
                if keep:
                    self._keep(text, readings[text])
            return readings[text]

        return map(finish, batch)

    def _encode(self, windows: list[Window], job: Job) -> Iterable[Encoded]:
        try:
            self.engine = self.engine or self._start_engine()
            encoded = self.engine.encode(windows)
            if self.device != "cpu" and not all(np.isfinite(e.layers).all() for e in encoded):
                raise RuntimeError("half precision overflowed")
        except (RuntimeError, AssertionError):  # torch asserts where it was built without CUDA
            if self.device == "cpu":
                raise
            job.notice("The GPU failed or ran out of memory, so the work goes on with the CPU.")
            self.device, self.engine = "cpu", None
            return self._encode(windows, job)
        return encoded

    def _start_engine(self) -> Engine:
        if self.device == "cpu" and (architecture := known_architecture(self._encoder)):
            return OnnxEngine(self._encoder, architecture, self._style)
        from trainer.encoder.torch_engine import TorchEngine

        return TorchEngine(self._encoder, self._style.pooling, self.device)

    def _file_name(self, text: Text) -> str:
        return hashlib.sha256(json.dumps([*self._identity, *text]).encode()).hexdigest()[:40]

    def _recall(self, text: Text) -> Reading | None:
        if self._kept is None:
            return None
        try:
            kept = load_file(self._kept / self._file_name(text))
        except (OSError, SafetensorError):  # never read, or cut short by a crash
            return None
        features = dict(zip(ALL_FEATURES, kept["features"].tolist(), strict=True))
        return Reading(kept["layers"], kept["pooled"], features, kept["attention"], _keys(text[0]))

    def _keep(self, text: Text, reading: Reading) -> None:
        if self._kept is None:
            return
        tensors = vars(reading) | {
            "features": np.array([reading.features[n] for n in ALL_FEATURES])
        }
        del tensors["key_words"]  # quick to find again, and they would give the text away
        with suppress(OSError):  # a reading that cannot be kept is simply made again
            self._kept.mkdir(parents=True, exist_ok=True)
            write_tensors(tensors, self._kept / self._file_name(text))


def _keys(text: str) -> np.ndarray:
    return np.array(sorted(key_words(text)), dtype=np.int64)


def _join(text: str, prepared: Prepared, encoded: list[Encoded]) -> Reading:
    lengths = [len(window) for window in prepared.windows]
    return Reading(
        layers=np.average([e.layers for e in encoded], axis=0, weights=lengths).astype(np.float32),
        pooled=np.average([e.pooled for e in encoded], axis=0, weights=lengths).astype(np.float32),
        features=prepared.features,
        attention=word_attention(text, prepared.token_ends, [e.attention for e in encoded]),
        key_words=_keys(text),
    )
