import pytest

from tests.releases import RELEASE_1, expected_of
from trainer.scoring.scorer import Scorer


@pytest.mark.parametrize("name", ["essay-quick-fit", "summary-quick-fit", "fine-tune"])
def test_a_scorer_of_release_1_gives_the_scores_that_it_gave(name):
    expected, scorer = expected_of(RELEASE_1), Scorer(RELEASE_1 / name)
    kind = scorer.manifest.kind
    source = expected["source"] if kind == "summary" else ""
    scored = scorer.score([(text, source) for text in expected["texts"][kind]])
    # Processors round 8-bit products differently.
    margin = 0.01 if scorer.manifest.style.eight_bit else 0.001
    for got, wanted in zip(scored, expected["scores"][name], strict=True):
        assert got.scores == pytest.approx(wanted, abs=margin)
