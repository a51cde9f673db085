import pytest
from hypothesis import given
from hypothesis import strategies as st

from trainer.text.body import body_span

PARAGRAPH = (
    "Uniforms save time in the morning, since there is nothing to choose. They also cost less "
    "over a year than the brands that pupils would otherwise feel they had to wear."
)
BODY = f"{PARAGRAPH}\n\n{PARAGRAPH}"
FRONTS = [
    "",
    "Noa Peña\nMr. Obi\nEnglish 9C\n3 March 2026\n\nThe Case for the Tie\n\n",
    "Name: noa peña\nDate: 3/3/26\n",
    "Are Uniforms Fair?\nby Noa Peña\n\n",
    "Why uniforms should stay\n\n",
]
BACKS = [
    "",
    "\n\nWorks Cited\n\nWen, Lu. Dress and Learning. Harbour Books, 2018.\n\nwww.example.org/ties",
    "\nReferences:\nWen, L. (2018). What pupils wear and how they learn. Harbour Books.",
    "\n\nWord count: 62",
]


@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize("back", BACKS)
def test_a_name_block_title_and_references_are_outside_the_body(front, back):
    text = front + BODY + back
    assert text[slice(*body_span(text))] == BODY


@pytest.mark.parametrize(
    "text",
    [
        f"Dear Head Teacher\n\n{BODY}\n\nYours sincerely\nNoa Peña",
        f"Imagine.\n\n{BODY}\n\nThe End",
        f"In\n\n{BODY}",
        f"School Uniforms\n\n, {BODY}",
        f"Why?\n\n{BODY}",
        f"I like uniforms\n\n{BODY}",
        f"Mr Obi And\n{BODY.lower()}",
        f"I THINK UNIFORMS ARE\n{BODY.upper()}",
        f"{BODY}\n\nSources\n\nThe best source was printed in May, 2018, and it is not very fair.",
        f"{BODY}{BACKS[1]}\n\nIn the end I would keep them all the same.",
        "Carbon Dioxide\nWater\n\nThe plant makes sugar from these with the help of light.",
        "",
    ],
)
def test_real_first_and_last_lines_and_short_answers_are_kept(text):
    assert body_span(text) == (0, len(text))


@given(st.lists(st.sampled_from([*FRONTS, *BACKS, "\n", " ", '"']) | st.text(max_size=5)))
def test_the_paragraphs_are_inside_the_span_whatever_comes_before_and_after(pieces):
    before, after = "".join(pieces[::2]) + "\n", "\n" + "".join(pieces[1::2])
    start, end = body_span(before + BODY + after)
    assert start <= len(before) and end >= len(before + BODY)
