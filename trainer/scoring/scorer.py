"""The one path for every score: text, reading, head, scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from trainer.checkpoint import folder
from trainer.checkpoint.inspection import DAMAGED, check_complete
from trainer.checkpoint.manifest import Manifest
from trainer.encoder.reading import Reader, Reading, Text
from trainer.errors import UserError
from trainer.job import Job, Relay
from trainer.marks.examples import from_unit
from trainer.scoring.heads import NetworkHead, feature_table
from trainer.scoring.quick_head import QuickHead
from trainer.text.english1.topics import Topic, key_words, unrelated_passages, without
from trainer.text.words import Span, is_blank

# The share of its gain that an unrelated passage keeps: not none, since the judgement can be wrong.
_UNRELATED_CREDIT = 0.2
_topic_of = lru_cache(maxsize=8)(key_words)


class _Quiet(Relay):
    def progress(self, done: int, total: int, stage: str) -> None:
        """A second reading of one text is no step of the whole."""


@dataclass(frozen=True)
class Scored:
    """Unrounded scores on the scorer's own scales. Both are empty for a blank text."""

    scores: dict[str, float]
    attention: list[float]
    discounted: tuple[Span, ...] = ()  # unrelated passages
    unusual: dict[str, float] = field(default_factory=dict)  # features, in standard deviations

    @property
    def doubt(self) -> float:
        """How many times the scorer's usual error to expect here: more, the odder the text is."""
        oddness = np.sqrt(np.mean(np.square(list(self.unusual.values()) or [1]).clip(0, 36)))
        return float(0.75 + 0.25 * oddness)


class Scorer:
    def __init__(self, path: Path, device: str = "cpu", kept: Path | None = None) -> None:
        self.path, self.manifest = path, Manifest.read(path)
        self.encoder = folder.encoder_folder(path)
        manifest = self.manifest
        self.tensors = check_complete(path)
        self.files = folder.EncoderFiles(
            self.encoder, manifest.encoder_hash, folder.under(folder.CHANGED, self.tensors)
        )
        self.reader = Reader(self.files, manifest.style, device, kept)

    @cached_property
    def learnt(self) -> dict[int, np.ndarray]:
        """For each text it was taught on, by digest: its scores from when that text was left out."""
        digests, scores = (self.tensors.get(f"learnt.{name}", ()) for name in ("digests", "scores"))
        return dict(zip(map(int, digests), scores, strict=True))

    @cached_property
    def _topic(self) -> Topic:
        """What the class that it was taught on wrote about."""
        words, weights = (self.tensors.get(f"topic.{name}", ()) for name in ("words", "weights"))
        return dict(zip(map(int, words), map(float, weights), strict=True))

    def unrelated(self, text: str, source: str) -> list[Span]:
        if not self.manifest.style.clean:
            return []
        summary = self.manifest.kind == "summary"
        return unrelated_passages(text, _topic_of(source) if summary else self._topic)

    def predict(self, reading: Reading, clipped: bool = True) -> np.ndarray:
        manifest = self.manifest
        try:
            head = QuickHead if manifest.head == "quick" else NetworkHead
            unit = head(self.tensors, manifest.features).predict(reading)
        except (KeyError, ValueError, IndexError) as error:
            raise UserError(DAMAGED) from error
        if unit.shape != (len(manifest.criteria),) or not np.isfinite(unit).all():
            raise UserError(DAMAGED)
        return from_unit(unit.clip(0, 1) if clipped else unit, manifest.criteria)

    def score(self, texts: Sequence[Text], job: Job | None = None) -> Iterator[Scored]:
        if self.manifest.kind == "summary" and any(is_blank(source) for _, source in texts):
            raise UserError("This scorer marks summaries, so it needs their source text.")
        names = [criterion.name for criterion in self.manifest.criteria]
        job = job or Job()
        readings = self.reader.read([text for text in texts if not is_blank(text[0])], job)
        for text, source in texts:
            if is_blank(text):
                yield Scored({}, [])
                continue
            scores = self.predict(reading := next(readings))
            if unrelated := self.unrelated(text, source):
                (bare,) = self.reader.read([(without(text, unrelated), source)], _Quiet(job))
                scores -= (1 - _UNRELATED_CREDIT) * (scores - self.predict(bare)).clip(min=0)
            yield Scored(
                dict(zip(names, scores.tolist(), strict=True)),
                reading.attention.tolist(),
                tuple(unrelated),
                self._standard(reading),
            )

    def _standard(self, reading: Reading) -> dict[str, float]:
        names, quick = self.manifest.features, self.manifest.head == "quick"
        mean, spread = (
            self.tensors[f"features.{name}" if quick else f"feature_{name}"]
            for name in ("mean", "spread")
        )
        row = (feature_table([reading.features], names)[0] - mean) / spread
        return dict(zip(names, row.tolist(), strict=True))
