"""The head of a quick fit, and the views of a reading that its kernels compare."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trainer.checkpoint.folder import Tensors
from trainer.encoder.reading import Reading
from trainer.scoring.heads import FEATURE_LIMIT, NetworkHead, feature_table

STARTER = "starter."  # the prefix of the starter's own head among a quick fit's tensors
KERNELS = (
    "prior", "signs", "signs_rbf", "starter", "features", "features_rbf", "vectors", "vectors_rbf",
)  # fmt: skip


@dataclass(frozen=True)
class Views:
    """A row per text, each view centred and scaled on the class that the scorer was fitted for."""

    prior: np.ndarray  # one column: the best guess at quality before any mark is seen
    signs: np.ndarray  # the four things that the prior adds up
    starter: np.ndarray
    features: np.ndarray
    vectors: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Views":
        return Views(**{name: view[rows] for name, view in vars(self).items()})

    def kernels(self, other: "Views") -> np.ndarray:
        """The KERNELS between these texts and the other ones. Each has a diagonal near 1."""
        signs = self.signs @ other.signs.T
        features, vectors = self.features @ other.features.T, self.vectors @ other.vectors.T
        return np.stack(
            [
                self.prior @ other.prior.T,
                signs,
                _rbf(signs, self.signs, other.signs),
                self.starter @ other.starter.T,
                features,
                _rbf(features, self.features, other.features),
                vectors,
                _rbf(vectors, self.vectors, other.vectors),
            ]
        )


def _rbf(products: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    distances = (rows**2).sum(1)[:, None] + (columns**2).sum(1) - 2 * products
    return np.asarray(np.exp(-distances / 2))


def _points_made(key_words: np.ndarray, tensors: Tensors) -> float:
    words = tensors["points.words"]
    first, after = words.searchsorted(key_words), words.searchsorted(key_words, "right")
    return float(tensors["points.weights"][first[first < after]].sum())


def raw_views(
    readings: Sequence[Reading], tensors: Tensors, features: Sequence[str]
) -> dict[str, np.ndarray]:
    own = {n.removeprefix(STARTER): t for n, t in tensors.items() if n.startswith(STARTER)}
    starter = np.array([NetworkHead(own, features).activations(reading) for reading in readings])
    logs = feature_table([reading.features for reading in readings], ("vocabulary", "letters"))
    points = [_points_made(reading.key_words, tensors) for reading in readings]
    # Marks follow the square roots of these counts more closely than their logarithms.
    counts = np.sqrt(np.column_stack([np.exp(logs), np.maximum(points, 0)]))
    return {
        "signs": np.column_stack([(starter[:, 0] + 2 * starter.mean(1)) / 3, counts]),
        "starter": starter,
        "features": feature_table([reading.features for reading in readings], features),
        "vectors": np.array([reading.layers.ravel() for reading in readings], dtype=float),
    }


class QuickHead:
    def __init__(self, tensors: Tensors, features: Sequence[str]) -> None:
        self.tensors, self.features = tensors, features

    def views(self, readings: Sequence[Reading]) -> Views:
        tensors = self.tensors
        standard = {
            name: ((view - tensors[f"{name}.mean"]) / tensors[f"{name}.spread"]).clip(
                -FEATURE_LIMIT, FEATURE_LIMIT
            )
            for name, view in raw_views(readings, tensors, self.features).items()
        }
        prior = standard["signs"] @ tensors["prior.direction"]
        scaled = {name: view / np.sqrt(view.shape[1]) for name, view in standard.items()}
        return Views(prior[:, None], **scaled)

    def predict(self, reading: Reading) -> np.ndarray:
        return self.predict_views(self.views([reading]))[0]

    def predict_views(self, views: Views) -> np.ndarray:
        """A row per text and a column per criterion, with 0 and 1 as the ends of its scale."""
        tensors = self.tensors
        marked = Views(**{name: tensors[f"marked.{name}"] for name in vars(views)})
        fitted = (views.kernels(marked) @ tensors["coefficients"]).sum(0)
        return np.asarray(tensors["level"] + views.prior * tensors["slope"] + fitted)
