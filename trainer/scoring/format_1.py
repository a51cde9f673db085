"""The heads of scorer format 1. Teachers have these, so their formulas never change."""

from dataclasses import dataclass

import numpy as np

from trainer.checkpoint.folder import Tensors, prefixed, under
from trainer.checkpoint.records import Record, expect
from trainer.scoring.heads import Inputs, NetworkHead, Sizes, Standardiser, WordWeights
from trainer.scoring.kernels import linear_and_rbf, scaled

_KERNELS, _PRIOR_FEATURES = 8, 4


@dataclass(frozen=True)
class _Views(Record):
    prior: np.ndarray
    prior_features: np.ndarray
    starter: np.ndarray
    features: np.ndarray
    vectors: np.ndarray


@dataclass(frozen=True)
class FirstQuickHead(Record):
    """A Gaussian process with one prior mean for every criterion."""

    network: NetworkHead
    points: WordWeights
    prior_features: Standardiser
    starter: Standardiser
    features: Standardiser
    vectors: Standardiser
    direction: np.ndarray
    marked: _Views
    coefficients: np.ndarray
    level: np.ndarray
    slope: np.ndarray

    def check(self, sizes: Sizes) -> None:
        starter, marks = len(self.network.output.bias), len(self.marked.prior)
        self.network.check(Sizes(sizes.width, sizes.features, starter))
        widths = {
            "prior_features": _PRIOR_FEATURES,
            "starter": starter,
            "features": sizes.features,
            "vectors": 3 * sizes.width,
        }
        for name, width in widths.items():
            expect(f"the mean of {name}", getattr(self, name).mean, [width])
            expect(f"the marked {name}", getattr(self.marked, name), [marks, width])
        expect("the marked prior", self.marked.prior, [marks, 1])
        expect("the prior", self.direction, [_PRIOR_FEATURES])
        expect("the fit", self.coefficients, [_KERNELS, marks, sizes.outputs])
        expect("the level", self.level, [sizes.outputs])
        expect("the slope", self.slope, [sizes.outputs])

    def predict(self, inputs: Inputs) -> np.ndarray:
        starter, marked = self.network.activations(inputs), self.marked
        counts = np.column_stack([inputs.sizes, self.points.totals(inputs.key_words).clip(min=0)])
        quality = (starter[:, 0] + 2 * starter.mean(1)) / 3
        prior_features = self.prior_features(np.column_stack([quality, np.sqrt(counts)]))
        prior = prior_features @ self.direction[:, None]
        kernels = [
            prior @ marked.prior.T,
            *linear_and_rbf(scaled(prior_features), marked.prior_features),
            scaled(self.starter(starter)) @ marked.starter.T,
            *linear_and_rbf(scaled(self.features(inputs.features)), marked.features),
            *linear_and_rbf(scaled(self.vectors(inputs.layers)), marked.vectors),
        ]
        return np.asarray(self.level + prior * self.slope + (kernels @ self.coefficients).sum(0))


def network_head(stored: Tensors) -> NetworkHead:
    return NetworkHead.from_tensors(_upgraded_network(stored))


def quick_head(stored: Tensors) -> FirstQuickHead:
    renamed = {
        name.replace("signs", "prior_features").removeprefix("prior."): tensor
        for name, tensor in stored.items()
    }
    network = _upgraded_network(under("starter.", stored))
    return FirstQuickHead.from_tensors(renamed | prefixed("network.", network))


def _upgraded_network(stored: Tensors) -> Tensors:
    tensors = {
        name.replace("feature_", "features.").replace("waves.", "fourier."): tensor
        for name, tensor in stored.items()
    }
    if (lower := tensors.pop("lower.weight", None)) is not None:  # from the lowest depth alone
        tensors["lower"] = np.concatenate([lower, 0 * lower, 0 * lower], axis=-1)
    return tensors
