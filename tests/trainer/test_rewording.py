import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trainer.text.english1.rewording import REWORDING_FEATURES, rewording_features

SOURCE = "Otters crack shellfish with stones. Beavers build dams from branches."


def test_a_lifted_sentence_adds_nothing():
    features = rewording_features("Otters crack shellfish with stones.", SOURCE)
    assert features["closeness"] == features["kept_order"] == 1
    assert features["root_own_words"] == features["new_pairs"] == 0
    assert features["source_covered"] == pytest.approx(0.5, abs=0.1)


def test_swapping_small_words_does_not_hide_the_order():
    features = rewording_features("An otter cracks the shellfish on a stone.", SOURCE)
    assert features["root_copied"] == 0 and features["kept_order"] == 1


def test_joining_distant_ideas_is_new_and_a_cue_counts_once():
    features = rewording_features("Because of beavers, because of otters.", SOURCE)
    assert features["new_links"] == features["reasons"] == math.log1p(1)
    assert features["kept_order"] == 0 and features["closest"] < 0.5


@given(st.text(max_size=60), st.one_of(st.just(SOURCE), st.text(max_size=60)))
def test_every_feature_is_a_number_for_any_text(text, source):
    features = rewording_features(text, source)
    assert set(features) == set(REWORDING_FEATURES) and all(map(math.isfinite, features.values()))
