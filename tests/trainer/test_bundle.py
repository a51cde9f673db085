import random

import numpy as np
import pytest

from trainer.scoring.heads import Inputs, Linear, NetworkHead, Standardiser
from trainer.starters import screen
from trainer.starters.finishing import SummaryBlend, finish_summary_head


def test_the_summary_head_learns_what_marks_follow_and_not_which_source_was_marked_higher():
    efforts, lengths = np.random.default_rng(0).normal(size=600), np.tile([-1, 1], 300)
    marks = 0.5 + 0.1 * efforts + 0.2 * lengths
    constant = NetworkHead(
        Standardiser(np.zeros(2), np.ones(2)), Linear(np.zeros((1, 2)), np.array([0.5])), False
    )
    features, sources = np.column_stack([efforts, lengths]), list(map(str, lengths))

    def inputs(rows):
        nothing = np.zeros((len(rows), 0))
        return Inputs(rows, nothing, rows, nothing, [], nothing)

    head = finish_summary_head(constant, inputs(features), marks[:, None], sources, SummaryBlend())

    def score(*row):
        return head.predict(inputs(np.array([row]))).item()

    assert score(0, 0) == pytest.approx(0.5, abs=0.01)
    assert score(1, 0) - score(-1, 0) > 0.08
    assert score(0, 1) == pytest.approx(score(0, -1), abs=0.01)


def test_made_up_filler_has_one_wording_and_the_hosts_subject():
    made = screen.filler(["[many|few] views of {t} exist."], ["rivers"], 1, random.Random(0))
    assert made in ("Many views of rivers exist.", "Few views of rivers exist.")
