"""What the shared layers make of the corpora, kept on disk so that they read each window once."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from trainer.checkpoint import bundled
from trainer.checkpoint.folder import Tensors
from trainer.encoder.kept import Kept
from trainer.encoder.onnx_engine import OnnxEngine, known_architecture
from trainer.encoder.reading import Reading, Sentences
from trainer.encoder.windows import Preparer, Window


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

    def read_all(self, texts: Sequence[str]) -> None:
        """Beforehand, in batches that keep every core busy."""
        for first in range(0, len(texts), 25):
            prepared = map(self.preparer.prepare, texts[first : first + 25])
            self.read([window for text in prepared for window in text.windows])

    def reading(self, text: str, source: str = "") -> Reading:
        """As a scorer's, but with nothing from the top layers."""
        prepared = self.preparer.prepare(text, source)
        windows, nothing = self.read(prepared.windows), np.zeros(0)
        lengths = [len(window) for window in prepared.windows]
        layers = np.average([window["layers"] for window in windows], axis=0, weights=lengths)
        states = np.concatenate([window["states"][1:-1] for window in windows])
        sentences = Sentences.of(text, prepared.spans, states)
        return Reading(layers, nothing, prepared.features, nothing, nothing, sentences)
