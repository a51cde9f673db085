"""Whether a new scorer may use 8-bit arithmetic, which is twice as fast and upsets some encoders."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from trainer.checkpoint.manifest import Manifest
from trainer.job import Job
from trainer.marks.examples import Example
from trainer.scoring.scorer import Scorer

TRIED = 24
_TYPICAL_SHIFT = 0.0012  # of the range, so that even a shift of four times this stays under 0.5%


def allow_eight_bit(path: Path, examples: Sequence[Example], job: Job) -> Manifest:
    """Try some texts both ways, and write what may be used into the scorer's manifest."""
    manifest, scores = Manifest.read(path), []
    texts = [(example.text, example.source) for example in examples[:TRIED]]
    exact, fast = (
        replace(manifest, style=replace(manifest.style, eight_bit=b)) for b in (False, True)
    )
    for candidate in (exact, fast):
        candidate.write(path)
        scores.append([list(each.scores.values()) for each in Scorer(path).score(texts, job)])
    shifts = np.subtract(scores[0], scores[1]) / [
        criterion.scale.span for criterion in manifest.criteria
    ]
    chosen = fast if np.sqrt(np.mean(shifts**2, axis=0)).max() <= _TYPICAL_SHIFT else exact
    chosen.write(path)
    return chosen
