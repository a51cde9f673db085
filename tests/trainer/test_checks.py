import random

import pytest

from tests.helpers import SAMPLES, sample_texts
from trainer.checks.alone import check_alone
from trainer.checks.topic import off_topic

ESSAY, PROMPT = sample_texts()[2], sample_texts()[1]
SOURCE = (SAMPLES / "source.txt").read_text(encoding="utf-8")
SPANISH = (
    "Creo que los alumnos no deberían llevar el teléfono a clase, porque se distraen mucho y luego "
    "no saben hacer los deberes que manda la profesora."
)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (" . ", "blank"),
        ("No idea.", "too short"),
        (f"{ESSAY}\n\n{ESSAY}", "repeated text"),
        (SOURCE, "source copied"),
        (PROMPT, "prompt copied"),
        (SPANISH, "not English"),
        ("我认为学生不应该带手机上学。", "not English"),
        (" ".join(dict.fromkeys(w for w in ESSAY.split() if len(w) > 5)), "keyword list"),
        (" ".join(random.Random(0).sample(ESSAY.split(), 190)), "scrambled"),
    ],
    ids=lambda value: value[:16],
)
def test_each_kind_of_flag(text, kind):
    assert [flag.kind for flag in check_alone(text, PROMPT, SOURCE)] == [kind]


def test_weak_but_honest_work_is_not_flagged():
    assert [at for at, text in enumerate(sample_texts()) if check_alone(text, "", "")] == [4, 12]


def test_a_flag_points_at_its_passage():
    (flag,) = check_alone(text := f"{ESSAY}\n\n{ESSAY}", "", "")
    assert flag.passages == ((len(ESSAY) + 2, len(text)),)


def test_the_odd_one_out_of_a_class_is_off_topic():
    stray = sample_texts("summaries")[3]
    assert off_topic([*sample_texts(), stray]) == {stray}
    assert off_topic([*sample_texts()[:3], stray]) == set()
