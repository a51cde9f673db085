"""What the shared layers make of the corpora, kept on disk so that they read each window once.

python -m trainer.starters.lower_layers CORPORA SCORERS --work FOLDER reads them all beforehand.
"""

import argparse
import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from trainer.checkpoint import bundled
from trainer.checkpoint.folder import Tensors
from trainer.encoder.kept import Kept
from trainer.encoder.onnx_engine import OnnxEngine, known_architecture
from trainer.encoder.windows import Preparer, Window
from trainer.starters import corpora


class LowerLayers:
    """They run as they do in scoring, so the layers above learn from the states they will get."""

    def __init__(self, scorers: Path, work: Path) -> None:
        self.files = bundled.shared_encoder(scorers)
        architecture = known_architecture(self.files.folder)
        assert architecture
        architecture.layers = bundled.SHARED_LAYERS
        self._engine = OnnxEngine(self.files, architecture, bundled.STYLE)
        self._kept = Kept(work / "lower-layers")
        self.preparer = Preparer.open(self.files.folder, bundled.STYLE)

    def read(self, windows: Sequence[Window]) -> list[Tensors]:
        """For each window, `states` of its tokens and `layers`, their means at three depths."""
        names = [hashlib.sha256(window.ids.tobytes()).hexdigest()[:32] for window in windows]
        found = {name: kept for name in names if (kept := self._kept.get(name))}
        fresh = {name: w for name, w in zip(names, windows, strict=True) if name not in found}
        encoded = self._engine.encode(list(fresh.values()), [bundled.SHARED_LAYERS])
        for name, each in zip(fresh, encoded, strict=True):
            found[name] = {"states": each.states[0].astype(np.float16), "layers": each.layers}
            self._kept.put(name, found[name])
        return [found[name] for name in names]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("scorers", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--only", nargs="+", default=["ellipse", "asap2", "commonlit"])
    given = parser.parse_args()
    lower = LowerLayers(given.scorers, given.work)
    for name in given.only:
        split = getattr(corpora, name)(given.corpora)
        examples = [*split.dev, *split.train]
        for first in range(0, len(examples), 25):
            prepared = (lower.preparer.prepare(e.text) for e in examples[first : first + 25])
            lower.read([window for text in prepared for window in text.windows])
            print(f"{name}: {first} of {len(examples)}", flush=True)
