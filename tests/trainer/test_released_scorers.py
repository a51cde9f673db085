import pytest

from tests.releases import RELEASE_1, RELEASE_2, expected_of, scored_by
from trainer.checkpoint.manifest import Manifest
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


@pytest.mark.parametrize(
    "name", ["essay-quick-fit", "summary-quick-fit", "summary-starter", "fine-tune"]
)
def test_a_scorer_of_release_2_measures_discounts_and_scores_as_it_did(name):
    expected = expected_of(RELEASE_2)
    scored = scored_by(RELEASE_2 / name, expected)
    margin = 0.01 if Manifest.read(RELEASE_2 / name).style.eight_bit else 0.002
    for text, wanted in expected["scored"][name].items():
        assert scored[text]["features"] == pytest.approx(wanted["features"], abs=1e-4), text
        assert scored[text]["discounted"] == wanted["discounted"], text
        assert scored[text]["scores"] == pytest.approx(wanted["scores"], abs=margin), text
