"""The one path for every score: text, reading, head, scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from trainer import folder
from trainer.errors import UserError
from trainer.examples import from_unit
from trainer.heads import NetworkHead
from trainer.job import Job
from trainer.manifest import Manifest
from trainer.quick.head import QuickHead
from trainer.reading import Reader, Reading, Text
from trainer.text.words import is_blank

_DAMAGED = "This scorer is damaged. Choose another, or get a new copy."


@dataclass(frozen=True)
class Scored:
    """Unrounded scores on the scorer's own scales. Both are empty for a blank text."""

    scores: dict[str, float]
    attention: list[float]


class Scorer:
    def __init__(self, path: Path, device: str = "cpu", kept: Path | None = None) -> None:
        self.path, self.manifest = path, Manifest.read(path)
        self.encoder = folder.encoder_folder(path)
        manifest = self.manifest
        try:
            if folder.encoder_hash(self.encoder) != manifest.encoder_hash:
                raise UserError(_DAMAGED)
            self.tensors = load_file(path / folder.HEAD_FILE)
        except (OSError, SafetensorError) as error:
            raise UserError(_DAMAGED) from error
        self.reader = Reader(self.encoder, manifest.encoder_hash, manifest.style, device, kept)

    def predict(self, reading: Reading) -> np.ndarray:
        manifest = self.manifest
        try:
            if manifest.head == "quick":
                unit = QuickHead(self.tensors, manifest.features).predict(reading)
            else:
                head = NetworkHead(self.tensors, manifest.features)
                unit = head.predict(reading.pooled, reading.features)
        except (KeyError, ValueError, IndexError) as error:
            raise UserError(_DAMAGED) from error
        if unit.shape != (len(manifest.criteria),) or not np.isfinite(unit).all():
            raise UserError(_DAMAGED)
        return from_unit(unit.clip(0, 1), manifest.criteria)

    def score(self, texts: Sequence[Text], job: Job | None = None) -> Iterator[Scored]:
        if self.manifest.kind == "summary" and any(is_blank(source) for _, source in texts):
            raise UserError("This scorer marks summaries, so it needs their source text.")
        names = [criterion.name for criterion in self.manifest.criteria]
        readings = self.reader.read([text for text in texts if not is_blank(text[0])], job or Job())
        for text, _ in texts:
            if is_blank(text):
                yield Scored({}, [])
            else:
                reading = next(readings)
                scores = dict(zip(names, self.predict(reading).tolist(), strict=True))
                yield Scored(scores, reading.attention.tolist())
