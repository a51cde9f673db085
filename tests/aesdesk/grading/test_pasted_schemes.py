import pytest

from aesdesk.grading.pasted_schemes import read_paper, read_pasted
from aesdesk.grading.questions import new_paper
from trainer.errors import UserError
from trainer.findings.points.scheme import Point, Scheme

_, PAPER = new_paper(["Which gas do plants take in?", "How fast?", "Why does it die?"])


@pytest.mark.parametrize(
    ("line", "wordings"),
    [
        ("Carbon dioxide / CO2 (1)", ("Carbon dioxide", "CO2")),
        ("Carbon dioxide/CO2", ("Carbon dioxide", "CO2")),
        ("carbon dioxide or CO2", ("carbon dioxide", "CO2")),
        ("12 km/h / 12 kph", ("12 km/h", "12 kph")),
        ("0.75 / 75%", ("0.75", "75%")),
        ("It has no light / It is kept in the dark", ("It has no light", "It is kept in the dark")),
        (
            "It cannot make glucose; allow food or sugar",
            ("It cannot make glucose", "food", "sugar"),
        ),
        ("Nucleus (do not accept brain) [2]", ("Nucleus",)),
        ("Nucleus; do not accept brain / head", ("Nucleus",)),
    ],
)
def test_alternatives_become_wordings(line, wordings):
    assert [point.wordings for point in read_pasted(line).points] == [wordings]


@pytest.mark.parametrize(
    "line",
    [
        "12 km / h",
        "3 / 4",
        "metres/second",
        "mol/dm3",
        "distance / time",
        "power = work / duration",
        "It cannot make glucose / food",
        "Drivers speed, ignore signs and crash",
        "Stomata open, allow air to enter",
        "Total 12",
    ],
)
def test_units_fractions_and_sentences_stay_whole(line):
    assert read_pasted(line).points == (Point(line),)


def test_a_whole_papers_scheme_goes_to_its_questions():
    pasted = read_paper(
        "Mark scheme\nQ1. Which gas do plants take in?\nCarbon dioxide (1)\nQuestion 2: 12 km/h [2]\n"
        "Q3 (1 mark)\nAny one from:\n1. No light\n2. No food\nTotal: 4 marks",
        PAPER,
        PAPER[1],
    )
    assert pasted == {
        1: Scheme((Point("Carbon dioxide"),)),
        2: Scheme((Point("12 km/h", value=2),)),
        3: Scheme((Point("No light"), Point("No food")), 1),
    }
    assert list(read_paper("Any two of:\n1. Dark\n2. Cold\n3. Dry", PAPER, PAPER[2])) == [3]


@pytest.mark.parametrize(
    ("text", "message"),
    [("Q4. Rain", "has a question 4"), ("1. Oxygen\n2. 12\n3. Dark", "stand for the questions")],
)
def test_a_scheme_that_may_not_fit_the_paper_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        read_paper(text, PAPER, PAPER[0])
