import numpy as np
import pytest

from trainer.encoder.reading import Reading
from trainer.encoder.windows import Prepared
from trainer.scoring.heads import NetworkHead
from trainer.starters.bundle import finish_summary_head
from trainer.tuning.loop import Part

FEATURES, NOTHING = ("effort", "source_length"), np.zeros(0)
CONSTANT_HEAD = {
    "feature_mean": np.zeros(2),
    "feature_spread": np.ones(2),
    "output.weight": np.zeros((1, 2)),
    "output.bias": np.array([0.5]),
    "sigmoid": np.array([False]),
}


def test_the_summary_head_learns_what_marks_follow_and_not_which_source_was_marked_higher():
    efforts, lengths = np.random.default_rng(0).normal(size=600), np.tile([-1, 1], 300)
    texts = [
        Prepared([], NOTHING, dict(zip(FEATURES, row, strict=True)))
        for row in zip(efforts, lengths, strict=True)
    ]
    marks = 0.5 + 0.1 * efforts + 0.2 * lengths
    train = Part(texts, marks[:, None], list(map(str, lengths)))
    head = NetworkHead(finish_summary_head(CONSTANT_HEAD, FEATURES, train), FEATURES)

    def score(*row):
        features = dict(zip(FEATURES, row, strict=True))
        return head.predict(Reading(NOTHING, NOTHING, features, NOTHING, NOTHING))[0]

    assert score(0, 0) == pytest.approx(0.5, abs=0.01)
    assert score(1, 0) - score(-1, 0) > 0.08
    assert score(0, 1) == pytest.approx(score(0, -1), abs=0.01)
