import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesdesk.paths import RESOURCES
from tests.helpers import sample_texts
from tests.releases import RELEASE_1, expected_of
from trainer.checkpoint import bundled
from trainer.encoder.windows import Preparer
from trainer.findings.flags.topic import ClassTopic
from trainer.job import Job
from trainer.scoring.explaining import explain
from trainer.scoring.piece import Piece
from trainer.scoring.scorer import Scorer
from trainer.text import pipelines
from trainer.text.english1.topics import key_words
from trainer.text.english2 import empty_passages
from trainer.text.english3 import set_aside
from trainer.text.quotations import quoted_spans
from trainer.text.words import plain_words, sentence_spans


def test_a_new_pipeline_leaves_an_old_scorers_scores_alone(monkeypatch, tmp_path):
    def doubled(text, source):
        return {
            name: 2 * value for name, value in pipelines.ENGLISH_1.measure(text, source).items()
        }

    newer = replace(pipelines.ENGLISH_1, name="english-next", measure=doubled)
    monkeypatch.setitem(pipelines.PIPELINES, newer.name, newer)
    old, moved = RELEASE_1 / "essay-quick-fit", tmp_path / "moved"
    manifest = Scorer(shutil.copytree(old, moved)).manifest
    replace(manifest, style=replace(manifest.style, pipeline=newer.name)).write(moved)

    expected = expected_of(RELEASE_1)
    text, wanted = expected["texts"]["essay"][2], expected["scores"]["essay-quick-fit"][2]
    # With one folder of readings, and the newer first, so that a shared reading would show.
    after, before = (
        next(Scorer(path, kept=tmp_path / "readings").score([(text, "")])).scores
        for path in (moved, old)
    )
    assert before == pytest.approx(wanted, abs=0.001)
    assert after != pytest.approx(wanted, abs=0.5)


@pytest.mark.parametrize("damage", ["zeroed", "end zeroed", "cut short"])
def test_a_damaged_reading_is_made_again(tmp_path, damage):
    def score():
        scorer = Scorer(RELEASE_1 / "essay-quick-fit", kept=tmp_path)
        return next(scorer.score([(sample_texts()[2], "")])).scores

    before, (kept,) = score(), tmp_path.iterdir()
    whole = kept.read_bytes()
    kept.write_bytes(
        {"zeroed": bytes(len(whole)), "end zeroed": whole[:600] + bytes(len(whole) - 600)}.get(
            damage, whole[:-9]
        )
    )
    assert score() == before and kept.read_bytes() == whole


@pytest.fixture(scope="module")
def preparer():
    return Preparer.open(bundled.shared_encoder(RESOURCES / "scorers").folder, bundled.STYLE)


@given(st.lists(st.integers(1, 200), min_size=1, max_size=12))
def test_windows_hold_every_token_once_and_fit(preparer, lengths):
    numbers = iter(range(10_000))
    text = " ".join(" ".join(f"a{next(numbers)}" for _ in range(n)) + "." for n in lengths)
    prepared = preparer.prepare(text)
    read = np.concatenate([window.ids[1:-1] for window in prepared.windows]).tolist()
    assert read == preparer.tokenizer.encode(text, add_special_tokens=False).ids
    assert all(2 < len(window) <= bundled.STYLE.window for window in prepared.windows)


def test_windows_end_where_sentences_do(preparer):
    text = sample_texts()[0]
    prepared, ends = preparer.prepare(text), {end for _, end in sentence_spans(text)}
    lasts = np.cumsum([len(window) - 2 for window in prepared.windows]) - 1
    assert len(lasts) > 1 and set(prepared.spans[lasts, 1].tolist()) <= ends


def test_a_name_block_and_references_are_not_read(preparer):
    text = sample_texts()[0]
    front = "Name: Sam Lee\nClass: 10B\n\nPhones in School\n\n"
    dressed = f"{front}{text}\n\nWorks Cited\nBell, Ann. Screens. Hart Press, 2019."
    plain, other = preparer.prepare(text), preparer.prepare(dressed)
    assert other.features == plain.features
    assert (other.spans == plain.spans + len(front)).all()


@pytest.mark.parametrize(
    ("odds", "wanted"),
    [
        ([-9, 99, -9, -9], []),
        ([-9, 3, 3, -9], [(1, 2)]),
        ([3, 3, -1, 3, -9, -9, -9, 9, 9], [(0, 3), (7, 8)]),
        ([1, 1, 1, -1], []),
    ],
)
def test_one_empty_sentence_is_forgiven_and_a_run_is_not(odds, wanted):
    text = " ".join(["Word" + " word" * 17 + "."] * len(odds))
    spans = sentence_spans(text)
    assert empty_passages(text, spans, odds) == [(spans[a][0], spans[b][1]) for a, b in wanted]


@given(st.text('a. !?\n"A', max_size=40))
def test_sentences_are_in_order_and_lose_no_letter(text):
    spans = sentence_spans(text)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    assert sum(text[a:b].lower().count("a") for a, b in spans) == text.lower().count("a")


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('He says "stop" and “go” to a 5" nail.', ['"stop"', "“go”"]),
        (
            "She calls it 'a cup o' the boys' tea', and it's the girls' too.",
            ["'a cup o' the boys' tea'"],
        ),
        ("‘Don’t go,’ I said to the twins’ aunt.", ["‘Don’t go,’"]),
        ('One "mark alone.\n\nAnother" paragraph, in the \'90s.', []),
    ],
)
def test_quotations_are_told_from_apostrophes_and_stray_marks(text, quoted):
    assert [text[start:end] for start, end in quoted_spans(text)] == quoted


PROSE = "The old king cannot bear the truth, and so he turns on the daughter who loves him most. "


def test_only_a_text_that_quotes_other_english_has_its_quotations_set_aside():
    modern, old = "“I love you as I ought”", "“Thy truth then be thy dower”"
    assert not set_aside(f"{PROSE}She says, {modern}.")
    assert len(set_aside(f"{PROSE}She says, {modern}, and he, {old}.")) == 2
    assert not set_aside(f"“{PROSE}Thou art wrong.” So I say.")


def test_how_a_quotation_is_spelt_reaches_neither_the_encoder_nor_the_count_of_errors():
    pipeline, seen = pipelines.ENGLISH_3, []
    for quotation in ("Thou art a boil , a plague sore", "Thou arte a byle,a plague soare"):
        cleaned = pipeline.scored_part(f"{PROSE}He cries, “{quotation}”.")
        features = pipeline.measure(cleaned.text, "")
        seen.append((pipeline.for_encoder(cleaned).text, features["misspelt"]))
    assert seen == [(f"{PROSE}He cries, “...”.", 0)] * 2


VOYAGE = (
    "The ferry left the harbour at dawn, with gulls screaming over its funnel. My brother leaned "
    "on the rail and counted the fishing boats, while the waves slapped the hull and the salt "
    "dried on our sleeves. Neither of us had sailed before.\n\n"
    "By noon the island had risen out of the mist. The captain steered between two black rocks, a "
    "sailor flung a rope to the jetty, and the engine coughed and fell silent. We dragged our "
    "suitcases down the gangway, still swaying."
)
KITCHEN = (
    "Aunt Vera was baking when we knocked. Flour covered her apron, her elbows and most of the "
    "cat. She sat us by the oven, cut two thick slices of ginger cake, and poured cocoa from a "
    "dented saucepan until we begged her to stop."
)


def test_a_new_scene_is_unrelated_only_to_a_topic_that_the_rest_keeps_to():
    story, find = f"{VOYAGE}\n\n{KITCHEN}", pipelines.ENGLISH_3.unrelated_passages
    scene = [(len(VOYAGE) + 2, len(story))]
    assert pipelines.ENGLISH_2.unrelated_passages(story, {}) == scene
    assert find(story, {}) == find(story, key_words(PROSE)) == []
    assert ClassTopic([story]).flags(story) == []
    assert find(story, key_words(VOYAGE)) == scene


def test_quoting_is_no_evidence_of_nonsense_and_no_cover_for_filler():
    quoting = PROSE.replace("turns on the daughter", "“turns on the daughter”")
    for sentence, is_nonsense in ((PROSE, True), (quoting, False)):
        case = (text := sentence * 3), sentence_spans(text), [3, 3, 3]
        assert bool(pipelines.ENGLISH_3.nonsense_passages(*case)) == is_nonsense
        assert pipelines.ENGLISH_3.filler_passages(*case)
        assert pipelines.ENGLISH_2.nonsense_passages(*case)


def test_why_never_judges_a_sentence_that_is_a_quotation():
    own = [PROSE.strip(), "She will not flatter him.", "He banishes her for it."]
    text = " ".join([*own, "He cries, “Hence, and avoid my sight! So be my grave my peace”."])

    def by_length(pieces, job):
        return [{"overall": len(piece.text) / 100} for piece in pieces]

    explanation = explain(by_length, Piece(text), [], [], {}, Job())
    assert [text[slice(*span)] for span, _ in explanation.sentences] == own


def test_a_closing_apostrophe_is_no_part_of_a_word():
    """Python 3.11.2 takes it in if the pattern repeats a group possessively."""
    assert plain_words("The dogs' bowl isn’t 'full'.") == ["the", "dogs", "bowl", "isn't", "full"]
