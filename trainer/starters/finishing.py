"""Blending a starter's trained head with regressions that carry over better to new tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from trainer.scoring.heads import FourierRegression, Inputs, Linear, NetworkHead, fourier_features

_LOGIT_SLOPE = 4.28  # the sigmoid's inverse is close to a line over the marks that occur


@dataclass(frozen=True)
class EssayBlend:
    """Chosen on dev essays."""

    penalty: float = 2000
    feature_gain: float = 8
    ridge_share: float = 0.45
    # What `overall` is made of.
    traits: float = 0.6
    holistic: float = 0.1
    vocabulary: float = 0.15


@dataclass(frozen=True)
class SummaryBlend:
    """Chosen on training summaries, with each source held out in turn."""

    cosines: int = 400
    frequency: float = 0.4
    penalty: float = 20
    layer_gain: float = 0.025
    share: float = 0.6


def finish_essay_head(
    head: NetworkHead,
    names: Sequence[str],
    train: Inputs,
    unit_marks: np.ndarray,
    blend: EssayBlend,
) -> NetworkHead:
    """Average the traits with a ridge regression on the shared layers, and put `overall` first.

    `unit_marks` has holistic marks in its first column, and then the traits that `head` learnt.
    """
    features, kept = head.features(train.features), 1 - blend.ridge_share
    scales = np.concatenate([1 / train.layers.std(0), np.full(len(names), blend.feature_gain)])
    table = np.hstack([train.layers, features]) * scales
    rows = []
    for column in unit_marks.T:
        marked = ~np.isnan(column)
        targets, mean = _LOGIT_SLOPE * (column[marked] - 0.5), table[marked].mean(0)
        centred = table[marked] - mean
        gram = centred.T @ centred + blend.penalty * np.eye(len(scales))
        solved = np.linalg.solve(gram, centred.T @ targets)
        rows.append(np.append(solved * scales, targets.mean() - mean @ solved))

    # From here a row holds weights for the shared layers, the pooled vector, the features and 1.
    lower, width = train.layers.shape[1], head.output.weight.shape[1] - len(names)
    ridge = np.insert(np.array(rows), [lower] * width, 0, axis=1)
    network = np.pad(np.column_stack([head.output.weight, head.output.bias]), ((0, 0), (lower, 0)))
    traits = kept * network + blend.ridge_share * ridge[1:]
    overall = blend.traits * traits.mean(0) + blend.holistic * ridge[0]
    overall[lower + width + list(names).index("vocabulary")] += blend.vocabulary
    weights = np.vstack([overall, traits]).astype(np.float32)
    return replace(
        head, output=Linear(weights[:, lower:-1], weights[:, -1]), lower=weights[:, :lower]
    )


def finish_summary_head(
    head: NetworkHead,
    train: Inputs,
    unit_marks: np.ndarray,
    sources: Sequence[str],
    blend: SummaryBlend,
) -> NetworkHead:
    """Blend in a kernel regression on the features and, held back, on the shared layers.

    The top layers learn the topics of their four sources, and this regression hardly can.
    """
    random, count = np.random.default_rng(0), train.features.shape[1]
    frequency = random.normal(0, blend.frequency / np.sqrt(count), (count, blend.cosines))
    phase = random.uniform(0, 2 * np.pi, blend.cosines)
    scales = blend.layer_gain / train.layers.std(0)
    cosines = fourier_features(head.features(train.features), frequency, phase)
    table = np.hstack([train.layers * scales, cosines])
    # Slopes come from within each source: four sources cannot show why one is marked above another.
    within, pools = table.copy(), np.array(sources)
    for pool in set(sources):
        within[pools == pool] -= table[pools == pool].mean(0)
    gram = within.T @ within + blend.penalty * np.eye(table.shape[1])
    weights = np.linalg.solve(gram, within.T @ unit_marks)
    level, kept = (unit_marks - table @ weights).mean(0), 1 - blend.share
    on_layers, on_cosines = np.split(blend.share * weights.T, [len(scales)], axis=1)
    return replace(
        head,
        output=Linear(kept * head.output.weight, kept * head.output.bias + blend.share * level),
        lower=on_layers * scales,
        fourier=FourierRegression(frequency, phase, on_cosines),
    )
