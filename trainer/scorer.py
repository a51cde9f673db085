"""The one path for every score: text, reading, head, scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from trainer import folder
from trainer.errors import UserError
from trainer.examples import from_unit
from trainer.heads import NetworkHead
from trainer.inspection import DAMAGED, check_complete
from trainer.job import Job
from trainer.manifest import Manifest
from trainer.quick.head import QuickHead
from trainer.reading import Reader, Reading, Text
from trainer.text.words import is_blank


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
        self.tensors = check_complete(path)
        self.reader = Reader(self.encoder, manifest.encoder_hash, manifest.style, device, kept)

    @cached_property
    def learnt(self) -> dict[int, np.ndarray]:
        """For each text it was taught on, by digest: its scores from when that text was left out."""
        digests, scores = (self.tensors.get(f"learnt.{name}", ()) for name in ("digests", "scores"))
        return dict(zip(map(int, digests), scores, strict=True))

    def predict(self, reading: Reading) -> np.ndarray:
        manifest = self.manifest
        try:
            head = QuickHead if manifest.head == "quick" else NetworkHead
            unit = head(self.tensors, manifest.features).predict(reading)
        except (KeyError, ValueError, IndexError) as error:
            raise UserError(DAMAGED) from error
        if unit.shape != (len(manifest.criteria),) or not np.isfinite(unit).all():
            raise UserError(DAMAGED)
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
