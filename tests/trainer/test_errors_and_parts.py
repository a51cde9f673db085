import shutil
import time
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from aesdesk.paths import RESOURCES
from trainer.checkpoint import bundled
from trainer.encoder.reading import Reader, Tokens
from trainer.errors import UserError
from trainer.findings.annotating import Annotator, Suspects
from trainer.findings.errors.borrowed import voices
from trainer.findings.errors.candidates import WordList
from trainer.findings.errors.choosing import Option
from trainer.findings.errors.grammar import Doubt, GrammarHead
from trainer.findings.errors.spelling import respelt
from trainer.findings.finding import Family
from trainer.findings.kinds import Error, close_fixes, error, errors_among, fix_of
from trainer.findings.weights import DEPTHS, load_head, token_states
from trainer.job import Job
from trainer.starters.corrupting import Corrupter
from trainer.text.english3 import set_aside
from trainer.text.tokens import Parsed, sentences_of, tokens_of

SCORERS = RESOURCES / "scorers"
ARGUMENT = """Have you ever tried to learn on an empty stomach? Many children do so every day.
I believe that every school should serve a free breakfast.

First, breakfast helps pupils to concentrate. Last year our class tried it for a month, and our \
teacher said that we finished more work. My friend stopped falling asleep in maths.

Some people say that it would cost too much. However, a bowl of porridge costs less than a pencil.

In conclusion, schools should serve a free breakfast, because it is cheap and helps us to learn."""


@pytest.fixture(scope="module")
def annotator():
    return Annotator(SCORERS)


@pytest.fixture(scope="module")
def reader():
    return Reader(bundled.shared_encoder(SCORERS), bundled.STYLE)


@pytest.fixture(scope="module")
def annotate(annotator, reader):
    def annotate(text, given=""):
        (reading,) = reader.read([(text, "")], Job(), depths=DEPTHS)
        return annotator.annotate(text, reading.tokens, reader, given)

    return annotate


def marks(findings):
    """Without the spellings of one variety, which are not shown by default."""
    return [found for found in errors_among(findings) if found.kind[0].islower()]


def mend(text, findings):
    for found in reversed(errors_among(findings)):
        if found.kind[0].islower() and (fix := fix_of(found)) is not None:
            text = text[: found.spans[0][0]] + fix + text[found.spans[0][1] :]
    return text


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("I beleive it is neccessary.", "I believe it is necessary."),
        ("Becuase i dont know, im late.", "Because I don't know, I'm late."),
        ("It is in todays news, films ect.", "It is in today's news, films etc."),
        ("We left. then it rained alot.", "We left. Then it rained a lot."),
        ("She choosed a apple on monday.", "She chose an apple on Monday."),
        ("He teached us, and she has writed it.", "He taught us, and she has written it."),
        ("We know that i don't mind.", "We know that I don't mind."),
        ("For example it is the the best.", "For example, it is the best."),
        ("I could of done it my self.", "I could have done it myself."),
        ("Your not aloud to use there phones.", "You're not allowed to use their phones."),
        ("Its a lot easier then it is to hard.", "It's a lot easier than it is too hard."),
        ("She don't go, but they was there.", "She doesn't go, but they were there."),
        ("He dont know, because we wasnt told.", "He doesn't know, because we weren't told."),
        ("It rained and they was wet.", "It rained and they were wet."),
        ("We met the womens at noon.", "We met the women at noon."),
        ("Tom and she dont know.", "Tom and she don't know."),
        ("Wait , it works,they said.", "Wait, it works, they said."),
        ("👩🏽‍🏫 𝒳 e\u0301 is a freind.", "👩🏽‍🏫 𝒳 e\u0301 is a friend."),
    ],
)
def test_spelling_and_rules_mend_plain_slips(annotate, wrong, right):
    assert mend(wrong, annotate(wrong)) == right


@pytest.mark.parametrize(
    "text",
    [
        "Mr. Okonkwo-Adeyemi met Siobhan and Xiomara in Llandudno at 9 a.m. on the 3rd.",
        "An hour at a university is an honour, e.g. for a European or an MP.",
        "See www.exampel.org/teh or write to jo@skool.edu, said @PERSON1 in Generic_City.",
        "“Is it mine?” she asked. It was, and they’re sure that it isn’t James’s.",
        "The café sells jalapeños, 5 kg of them, to non-smokers... and to NASA.",
        "If it is cheaper then we go. Your not-so-old cat knows its own mind, to many people.",
        "Does he have one? You and she are late, as if he were not.",
        "Her favourite color is a gray that she had had for years.",
        "A line that was wrapped in the middle of its sentence\ngoes on in small letters.",
        "The king cries, “Thou marble-hearted fiend, more hideous when thou shew’st thee”, and leaves.",
        "She writes that ‘the childer was frit o’ the boggart’, which shows their fear.",
        "In 1588 the queen said, “I know I have the bodie of a weak and feble woman”.",
        "The letter says that “we is verry hungrey [sic]”. The writer was a child.",
        "Otto von Habsburg was the de jure heir. Lee et al. doubt it, cf. part (iii).",
        "Butanoic acid slows the growth of S. mutans and of Fagus sylvatica.",
        "Option a is a ewe, and the letter i is an heir. If x = a + i, then we stop.",
        "For lunch we had cha siu bao, and my nan wore her ao dai.",
        "Team a is ahead, and the lowest grade is not a.",
        "You need:\n- one egg\n- some flour\n- a pinch of salt",
        "The shop that she went to to buy it had had a fire.",
    ],
)
def test_correct_writing_is_left_alone(annotate, text):
    assert marks(annotate(text)) == []


def test_the_sources_words_are_accepted(annotate):
    text = "The scribbe lives there."
    assert errors_among(annotate(text))
    assert not errors_among(annotate(text, "Scribbe is an old name for a clerk."))


def test_a_fix_follows_the_variety_of_spelling(annotate):
    (found,) = errors_among(annotate("It is my favourate."))
    assert (fix_of(found, "gb"), fix_of(found, "us")) == ("favourite", "favorite")


def test_a_slip_that_could_be_either_of_two_words_gets_no_fix(annotate):
    found = annotate("They lose theres daily, so theres a spare.")
    assert [fix_of(each) for each in errors_among(found)] == [None, "there's"]


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("We have a lor of homework becuase of the exams.", "lot"),
        ("I bought a present lor my mother becuase she was ill.", "for"),
        ("They left ther coats at home.", "their"),
        ("We walked home, but ther was nobody in.", "there"),
    ],
)
def test_a_fix_is_chosen_in_its_sentence(annotate, text, fix):
    assert fix_of(marks(annotate(text))[0]) == fix


def test_two_close_fixes_are_both_kept_and_neither_is_given(annotate):
    (found,) = marks(annotate("My uncle has a shep."))
    assert fix_of(found) is None
    assert len(set(close_fixes(found))) == 2


@pytest.mark.parametrize(
    ("text", "untrue"),
    [
        ("She found a womans hat on the bench.", "women"),
        ("They sang for the mens, who had won.", "men's"),
        ("My laptop dont work at home.", "don't"),
        ("We left. hermiones owl came too.", "Hermiones"),
        ("It is late and she dont care.", "don't"),
    ],
)
def test_no_fix_is_given_that_leaves_the_word_wrong(annotate, text, untrue):
    fixes = [fix_of(found) for found in marks(annotate(text))]
    assert fixes and untrue not in fixes


def test_a_comparison_is_not_taken_out(annotate):
    text = "We must to go home more early because it is dark."
    assert "more early" in mend(text, annotate(text))


@given(
    st.lists(st.text("abcdeé'", min_size=1, max_size=7), min_size=2, max_size=40), st.integers(1, 4)
)
def test_ruling_out_words_by_their_letters_loses_none_within_reach(words, reach):
    wrong, words = words[0], sorted(set(words[1:]), key=len)
    apart = {word: OSA.distance(wrong, word) for word in words if len(word) >= len(wrong) - 2}
    expected = {word: edits for word, edits in apart.items() if edits <= reach}
    assert WordList(words).within(wrong, reach) == expected


def test_a_rude_word_is_never_suggested(annotator):
    suggested = dict(annotator.speller.suggester.suggestions("shiit"))
    assert "shift" in suggested and "shit" not in suggested


def test_a_pupils_own_dialogue_can_have_a_slip_and_a_quotation_cannot(annotate):
    spoken = '"I beleive we is lost," said Tom.'
    assert mend(spoken, annotate(spoken)) == spoken.replace("beleive", "believe")
    assert not marks(annotate('The poet uses "I beleive we is lost" as a refrain.'))


def test_a_word_that_classmates_share_is_the_subjects_unless_it_is_a_common_slip(
    annotator, annotate
):
    text = "They feared the hexe becuase she was old."
    found = annotate(text)

    def marked(**spelt_by):
        kept = annotator.in_a_class(text, found, Counter(spelt_by))
        return [text[slice(*each.spans[0])] for each in marks(kept)]

    assert marked(hexe=2, becuase=2) == ["hexe", "becuase"]
    assert marked(hexe=3, becuase=9) == ["becuase"]


def test_a_sentence_that_nearly_repeats_an_earlier_one_is_not_marked_word_by_word(annotate):
    said = "the school should let every student bring a phone to class on each day of the week"
    text = f"I think that {said} for safety. Me and he is agree. So {said} wanting of it."
    start = text.rindex(said)
    assert not [f for f in marks(annotate(text)) if start <= f.spans[0][0] < start + len(said)]


def doubt(parsed, at, kind, fix=None, span=None, odds=9):
    span = span or parsed.tokens[at][:2]
    options = [] if fix is None else [Option(kind, span, (fix,), {"odds": 20})]
    return Doubt(at, error(kind, span, 0), {"odds": odds}, options)


def test_of_two_fixes_for_one_error_only_one_is_made(annotator):
    parsed = Parsed("We saw a red cars.")
    doubts = [doubt(parsed, 2, Error.ARTICLE, "", (6, 8)), doubt(parsed, 4, Error.PLURAL, "car")]
    found = annotator.errors(parsed, Suspects([], [], doubts))
    assert mend(parsed.text, found) in ("We saw red cars.", "We saw a red car.")


def test_a_word_is_called_missing_only_where_one_fits(annotator):
    parsed = Parsed("We want go home.")
    for fix, count in (("to ", 1), (None, 0)):
        doubts = [doubt(parsed, 2, Error.PREPOSITION, fix, (8, 8))]
        assert len(annotator.errors(parsed, Suspects([], [], doubts))) == count


def test_respelling_changes_only_misspellings():
    assert respelt("my freind dont like Zorblat", SCORERS) == "my friend don't like Zorblat"
    assert respelt("she dont, the car dont", SCORERS) == "she don't, the car don't"


def test_the_head_mends_plain_errors_of_grammar(annotate):
    text = "I want go to the park with them. We planned to got there early."
    found = annotate(text)
    assert mend(text, found) == "I want to go to the park with them. We planned to get there early."
    assert [f.kind for f in errors_among(found)] == ["preposition", "tense"]


def test_a_verb_that_disagrees_is_not_called_a_plural(annotate):
    text = "Most of my friends agree. The evidence show that grades improve too."
    found = annotate(text)
    assert mend(text, found) == text.replace("show", "shows")
    assert [f.kind for f in errors_among(found)] == ["agreement"]


def test_a_plain_argument_is_labelled_and_nothing_is_called_missing(annotate):
    found = annotate(ARGUMENT)
    parts = [f for f in found if f.family == Family.PART]
    assert all(part.spans for part in parts)
    labelled = {part.kind: ARGUMENT[slice(*part.spans[0])] for part in parts}
    assert "I believe that every school" in labelled["position"]
    assert labelled["counterclaim"].startswith("Some people say")
    assert labelled["conclusion"].startswith("In conclusion")
    assert len(errors_among(found)) <= 1 + sum(f.kind[0].isupper() for f in found)


def test_another_language_is_not_corrected(annotate):
    text = (
        "Los alumnos deben desayunar antes de clase porque aprenden mejor cuando comen bien. " * 2
    )
    assert errors_among(annotate(text)) == []


PIECES = [
    "teh",
    "i",
    "a",
    "apple",
    "The",
    "dont",
    " ",
    " ",
    "\n",
    "\r\n",
    ".",
    ",",
    "'",
    "İ",
    "😀",
    "语",
    "_",
]


@settings(max_examples=30, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=40))
def test_spans_lie_in_the_text_and_errors_never_overlap(annotate, text):
    found = annotate(text)
    assert all(0 <= start <= end <= len(text) for f in found for start, end in f.spans)
    spans = [f.spans[0] for f in errors_among(found)]
    assert all(one[1] <= other[0] for one, other in zip(spans, spans[1:], strict=False))


@pytest.mark.parametrize("unit", ["x", "a.", "!", "a-", " ", "\n", "1,", "a@", "é\u0301"])
def test_one_thing_repeated_is_split_in_linear_time(unit):
    began = time.process_time()
    assert sentences_of("It is " + unit * (40_000 // len(unit)))
    assert time.process_time() - began < 2


@pytest.mark.parametrize("unit", ["x", " ", " 'a", '"a ', "[", "(1", ":\nA b", "*a "])
def test_what_is_borrowed_is_found_in_linear_time(annotator, unit):
    text, began = "It is " + unit * (20_000 // len(unit)), time.process_time()
    parsed = Parsed(text)
    assert len(voices(parsed, annotator.speller.lexicon)) == len(parsed.tokens)
    assert not set_aside(text)
    assert time.process_time() - began < 2


def test_a_token_that_the_encoder_skipped_is_known_to_be_unread():
    read = Tokens(np.array([[0, 2], [2, 3], [7, 11]]), {1: np.array([[1.0], [3.0], [5.0]])})
    states, was_read = token_states(tokens_of("one two six"), read, [1])
    assert was_read.tolist() == [True, False, True]
    assert states[was_read, 0].tolist() == [2, 5]
    # The last piece's leading space is the one before the word that was left out.
    read = replace(read, spans=np.array([[0, 2], [2, 3], [3, 11]]))
    assert token_states(tokens_of("one two six"), read, [1]).was_read.tolist() == [
        True,
        False,
        True,
    ]


def test_a_damaged_or_misshapen_head_is_refused(annotator, tmp_path):
    with pytest.raises(ValueError, match="to_outputs"):
        replace(annotator.grammar, to_outputs=annotator.grammar.to_outputs[:-1])
    shutil.copytree(SCORERS / "errors", tmp_path, dirs_exist_ok=True)
    (tmp_path / "head.safetensors").write_bytes(b"cut short")
    with pytest.raises(UserError, match="Install aesdesk again"):
        load_head(tmp_path, GrammarHead)


def test_the_edits_of_a_corrupted_text_give_back_its_words(annotator):
    corrupter = Corrupter(annotator.speller.lexicon, [])
    for round_ in range(10):
        marked, _ = corrupter.corrupted(ARGUMENT, round_)
        text = marked.text
        for start, end, fix in reversed(marked.edits):
            text = f"{text[:start]}{fix} {text[end:]}"
        assert marked.edits
        assert [t.plain for t in tokens_of(text)] == [t.plain for t in tokens_of(ARGUMENT)]


def test_the_heads_and_word_lists_fit_in_four_megabytes():
    files = [path for name in ("errors", "parts") for path in (SCORERS / name).iterdir()]
    assert sum(path.stat().st_size for path in files) < 4_000_000


def test_slips_among_long_codes_are_tried_within_the_encoders_reach(annotate):
    text = " ".join(
        f"I think that it is a good thing for us to {code} the frend of {code} in the class."
        for code in (f"{letter}_" * 32 for letter in "qxzjvk")
    )
    assert [text[slice(*found.spans[0])] for found in marks(annotate(text))].count("frend") == 6
