"""A sheet with a column for each of several questions, taken as one paper a pupil."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from aesdesk.intake.headings import plain_heading, role_of
from aesdesk.intake.preview import Preview, with_columns
from aesdesk.intake.table import Columns, Table

# What Forms and Canvas put beside each answer.
_ABOUT_AN_ANSWER = re.compile(
    r"(?:Points|Feedback) - |.*\[(?:Score|Feedback)\]$|[\d.,]+$|n (?:in)?correct$|section_"
    r"|(?:Total|Quiz) (?:points|score|feedback)|Grade ?/|Time taken|Duration|Grade posted",
    re.I,
)
_ASKS = re.compile(r".*\?|Q ?\d+\b|(?:Response|Answer) \d+$|\d+[.:)] ", re.I)
_LONGEST_ANSWER = 60  # words, on average


def answer_columns(table: Table, columns: Columns) -> list[int]:
    """Those that could hold answers."""
    who = {
        columns.school_id,
        columns.email,
        columns.participant,
        *columns.names,
        *columns.other_ids,
    }
    has_responses = "Response 1" in table.headings
    return [
        at
        for at, heading in enumerate(table.headings)
        if heading
        and (at not in who or _ASKS.match(heading) and not role_of(heading))
        and (role_of(heading) in ("", "text") or _is_bare_question(heading) and not has_responses)
        and not _ABOUT_AN_ANSWER.match(heading)
    ]


def _is_bare_question(heading: str) -> bool:
    return re.fullmatch(r"question \d+", plain_heading(heading)) is not None


def is_quiz(preview: Preview) -> bool:
    if not (table := preview.table) or not preview.columns:
        return False
    places, rows = answer_columns(table, preview.columns), list(table.rows.values())[:300]
    asked = [
        at
        for at in places
        if _ASKS.match(table.headings[at]) or _is_bare_question(table.headings[at])
    ]
    # Under Q1 and Q2, a sheet of nothing but numbers holds marks.
    has_words = any(letter.isalpha() for row in rows for at in asked for letter in row[at])
    longest = max((fmean(len(row[at].split()) for row in rows) for at in places), default=0)
    return len(asked) > 1 and has_words and longest < _LONGEST_ANSWER


def question_of(table: Table, place: int) -> str:
    """Moodle heads a column "Response 2", and repeats the question in each row of "Question 2"."""
    twin = table.headings[place].replace("Response ", "Question ")
    if twin != table.headings[place] and twin in table.headings:
        asked = {row[table.headings.index(twin)] for row in table.rows.values()} - {"", twin}
        return min(asked) if len(asked) == 1 else twin
    return table.label(place)


def questions(preview: Preview) -> list[str]:
    table, columns = preview.table, preview.columns
    return [question_of(table, at) for at in columns.answers] if table and columns else []


def with_answers(preview: Preview, places: Sequence[int]) -> Preview:
    table, columns = preview.need_table(), preview.columns
    assert columns is not None
    columns = replace(
        columns,
        text=places[0] if places else None,
        answers=tuple(places),
        rival_texts=(),
        names=tuple(at for at in columns.names if at not in places),
        school_id=None if columns.school_id in places else columns.school_id,
    )
    return with_columns(preview, table, columns)


def columns_for(preview: Preview, asked: Sequence[str]) -> list[int]:
    """The columns with these questions, in their order. Empty unless all are there."""
    table, places = preview.need_table(), list[int]()
    have = [plain_heading(question_of(table, at)) for at in range(table.width)]
    for question in map(plain_heading, asked):
        found = [at for at, own in enumerate(have) if own == question and at not in places]
        if not found:
            return []
        places.append(found[-1] if "Response 1" in table.headings else found[0])
    return places
