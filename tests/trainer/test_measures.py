import math

import numpy as np
import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from trainer.errors import UserError
from trainer.marks import metrics
from trainer.marks.agreement import measure
from trainer.marks.examples import Example
from trainer.marks.scales import Scale, round_half_up, show
from trainer.teaching import splits
from trainer.tuning.loop import epoch_batches
from trainer.tuning.losses import combined_loss, ranking_loss, regression_loss, regression_weight
from trainer.tuning.recipes import RECIPES


def test_halves_round_up_exactly():
    assert [round_half_up(n) for n in (88.5, 89.5, -0.5)] == [89, 90, 0]
    assert Scale(0, 1, 0.1).snap(0.35) == 0.4
    assert Scale(1, 5, 0.5).snap(3.25) == 3.5
    assert (show(7.0), show(7.5), show(100), show(0)) == ("7", "7.5", "100", "0")


@pytest.mark.parametrize("numbers", [(5, 5, 1), (0, 10, 3), (0, 10, 0), (0, math.inf, 1)])
def test_impossible_scales_are_refused(numbers):
    with pytest.raises(UserError):
        Scale(*numbers)


@given(st.floats(-50, 50), st.sampled_from([0.1, 0.25, 0.5, 1, 2]))
def test_snap_gives_the_nearest_allowed_mark(value, step):
    scale = Scale(-2, 20, step)
    assert scale.allows(scale.snap(value))
    assert abs(scale.snap(value) - scale.clip(value)) <= step / 2 + 1e-9


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=2))
def test_kappa_matches_scikit_learn_with_half_marks_and_absent_levels(pairs):
    first, second = np.array(pairs).T
    assume(len({*first, *second}) > 1)
    expected = cohen_kappa_score(first, second, weights="quadratic", labels=range(9))
    assert metrics.qwk(1 + first / 2, 1 + second / 2, Scale(1, 5, 0.5)) == pytest.approx(expected)


def test_agreement_worked_by_hand():
    found = measure(np.array([1.0, 2, 3, 4]), np.array([1.4, 3, 5, 4]), Scale(0, 5))
    assert (found.exact, found.adjacent) == (2, 3)
    assert found.mse == pytest.approx((0.16 + 1 + 4) / 4)
    assert found.smd == pytest.approx(0.75 / math.sqrt((5 / 3 + 35 / 12) / 2))


def test_tau_worked_by_hand():
    assert regression_weight(1, 30) == pytest.approx(1e-6)
    assert regression_weight(15, 30) == 0.5
    assert regression_weight(16, 30) == pytest.approx(1 / (1 + 999_999 ** (-1 / 14)))
    assert regression_weight(4, 6) == pytest.approx(0.999, abs=1e-5)
    assert [regression_weight(*at) for at in ((1, 1), (1, 2), (2, 2))] == [1, 1e-6, 1]
    assert regression_weight(1000, 1000) == pytest.approx(1)


def test_losses_worked_by_hand_and_with_gaps():
    scores = torch.tensor([[0.0], [math.log(3)], [9.0]])
    marks = torch.tensor([[0.5], [0.5], [math.nan]])
    listnet = -(0.5 * math.log(1 / 4) + 0.5 * math.log(3 / 4))
    squares = (0.25 + (math.log(3) - 0.5) ** 2) / 2
    assert ranking_loss(scores, marks).item() == pytest.approx(listnet)
    assert regression_loss(scores, marks).item() == pytest.approx(squares)
    assert combined_loss(scores, marks, 0.25).item() == pytest.approx(
        0.25 * squares + 0.75 * listnet
    )


def test_the_ranking_loss_orders_essays():
    marks, scores = torch.tensor([[0.9], [0.1], [0.5]]), torch.zeros(3, 1, requires_grad=True)
    ranking_loss(scores, marks).backward()
    assert (-scores.grad[:, 0]).argsort().tolist() == [1, 2, 0]


def test_a_batch_is_from_one_pool_and_every_text_is_used_once():
    pools = ["a"] * 37 + ["b"] * 20
    batches = epoch_batches(pools, RECIPES["r2bert"], 1)
    assert all(len({pools[at] for at in batch}) == 1 and len(batch) > 1 for batch in batches)
    assert sorted(np.concatenate(batches)) == list(range(57))


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20), st.booleans()), min_size=1))
def test_copies_and_drafts_never_straddle_a_split(rows):
    examples = [
        Example(f"TEXT  {text}!" if loud else f"text {text}", (text,), pupil=str(pupil or ""))
        for text, pupil, loud in rows
    ]
    fold = splits.folds(examples, 5, 0)
    for one, first in zip(rows, fold, strict=True):
        for other, second in zip(rows, fold, strict=True):
            if one[0] == other[0] or one[1] == other[1] != 0:
                assert first == second
