import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from aesdesk.actions import commenting, organising, safety, teaching
from aesdesk.actions.workspace import Workspace
from aesdesk.grading.flags import reason
from tests.releases import RELEASE_1, expected_of
from trainer.findings.finding import Family

FIRST_STARTER = "a6a26103e2939583/6e340b9cffb3"


@pytest.mark.parametrize("way", ["data folder", "backup file"])
def test_what_release_1_stored_opens_whole(home, way):
    if way == "data folder":
        shutil.copytree(RELEASE_1 / "data", home)
    else:
        safety.restore(home, RELEASE_1 / "release-1.aesdesk-backup")
    expected = expected_of(RELEASE_1)["gradebooks"]
    with closing(Workspace(home)) as workspace:
        books = {each.title: workspace.gradebook(each.id) for each in workspace.assignments()}
        assert books.keys() == expected.keys()
        for title, book in books.items():
            for submission, wanted in zip(book.submissions, expected[title], strict=True):
                work = workspace.work(book, submission.id)
                # Flags stay with the scorer that raised them.
                as_scored = book if book.assignment.scorer else replace(book, basis=FIRST_STARTER)
                flags = workspace.work(as_scored, submission.id).found(Family.FLAG)
                assert all(reason(flag).endswith(".") for flag in flags)
                assert all(mark.blind is None for mark in submission.marks.values())
                assert wanted == {
                    "name": submission.pupil.name,
                    "marks": {key: [m.value, m.accepted] for key, m in submission.marks.items()},
                    "comment": submission.comment,
                    "absence": submission.absence,
                    "flags": [flag.kind for flag in flags],
                    "versions": len(work.versions),
                    "notes": [[note.start, note.end, note.text] for note in work.notes],
                    # The starter's own suggestions are made again when the starter changes.
                    "outputs": submission.outputs if book.assignment.scorer else None,
                }
        assert [rubric.name for rubric in organising.own_rubrics(workspace)] == ["Our rubric"]
        assert [each.text for each in commenting.bank(workspace)] == ["Check your commas."]
        assert books["Essay 2"].suggester.scorer.name == "marks (22 marks)"
        assert len(teaching.unfinished_plans(workspace)) == (way == "data folder")
