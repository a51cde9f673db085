"""The head of a fine-tuned scorer, in NumPy, so that scoring needs no torch."""

from collections.abc import Sequence

import numpy as np

from trainer.checkpoint.folder import Tensors
from trainer.encoder.reading import Reading

FEATURE_LIMIT = 6.0  # standard deviations; a freak value must not decide a score


def feature_table(rows: Sequence[dict[str, float]], names: Sequence[str]) -> np.ndarray:
    return np.array([[row[name] for name in names] for row in rows]).reshape(len(rows), len(names))


def with_waves(features: np.ndarray, tensors: Tensors) -> np.ndarray:
    """Standardised features, and random cosines of them that stand in for an RBF kernel."""
    waves = np.cos(features @ tensors["waves.frequency"] + tensors["waves.phase"])
    return np.concatenate([features, waves], axis=-1)


class NetworkHead:
    def __init__(self, tensors: Tensors, features: Sequence[str]) -> None:
        self.tensors, self.features = tensors, features

    def activations(self, reading: Reading) -> np.ndarray:
        """The outputs before any sigmoid."""
        tensors = self.tensors
        row = feature_table([reading.features], self.features)[0]
        row = (row - tensors["feature_mean"]) / tensors["feature_spread"]
        row = row.clip(-FEATURE_LIMIT, FEATURE_LIMIT)
        values = np.concatenate([reading.pooled, row])
        if "hidden.weight" in tensors:
            values = np.maximum(tensors["hidden.weight"] @ values + tensors["hidden.bias"], 0)
        outputs = tensors["output.weight"] @ values + tensors["output.bias"]
        if "lower.weight" in tensors:  # a direct path from the lowest of the kept layers
            outputs = outputs + tensors["lower.weight"] @ reading.layers[0]
        if "waves.weight" in tensors:  # a path from the features alone
            outputs = outputs + tensors["waves.weight"] @ with_waves(row, tensors)
        return outputs

    def predict(self, reading: Reading) -> np.ndarray:
        """A score for each criterion, with 0 and 1 as the ends of its scale."""
        values = self.activations(reading)
        return 0.5 + np.tanh(values / 2) / 2 if self.tensors["sigmoid"][0] else values
