"""At the longest that can be imported, work that grew with the square of a run would take hours."""

import pytest

from trainer.text.body import body_span
from trainer.text.pipelines import ENGLISH_2
from trainer.text.words import sentence_spans, word_spans


@pytest.mark.parametrize("run", [".", "x", "! ", "\n"])
def test_a_run_of_one_character_is_cut_into_words_and_sentences(run):
    text = f"It starts. Then{run * (200_000 // len(run))}"
    assert body_span(text) == (0, len(text))
    assert sentence_spans(text)[0] == (0, 10) and word_spans(text)[0] == (0, 2)
    assert set(ENGLISH_2.measure(ENGLISH_2.scored_part(text).text, "")) >= set(
        ENGLISH_2.text_features
    )
