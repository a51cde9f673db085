import json
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from aesdesk.actions import exporting, lessons, marking, organising, safety, teaching
from aesdesk.actions.desk import Desk
from aesdesk.grading import standing
from aesdesk.grading.entries import Entry
from aesdesk.grading.rubric import single_mark
from aesdesk.store.database import DATABASE_FILE
from aesdesk.worker.client import InThisProcess
from tests import tiny
from tests.helpers import bring_in, entries_of, give_mark, sample_texts, score
from trainer.errors import Cancelled, UserError
from trainer.job import Job
from trainer.scales import Scale


@pytest.mark.parametrize(
    "identity",
    [{}, {"school_id": ""}, {"school_id": "", "name": "Sam Lee"}, {"school_id": "", "name": ""}],
)
def test_importing_the_same_file_twice_changes_nothing(desk, identity):
    entries = [replace(entry, **identity) for entry in entries_of(["One", "Two", "Two", ""])]
    first = bring_in(desk, entries)
    before = desk.gradebook(first.assignment_id).submissions
    bring_in(desk, entries, first.class_id, first.assignment_id)
    assert desk.gradebook(first.assignment_id).submissions == before and len(before) == 4
    desk.database.undo()
    assert desk.classes() == []


def test_a_later_download_adds_rows_and_versions_and_leaves_marks_alone(desk):
    first = bring_in(desk, entries_of(["Marked", "Draft", "Kept"]))
    give_mark(desk, first.assignment_id, 0, 7)
    later = bring_in(
        desk, entries_of(["Marked again", "Final", "", "Late"]), first.class_id, first.assignment_id
    )
    book = desk.gradebook(first.assignment_id)
    works = [desk.work(book, submission.id) for submission in book.submissions]
    assert [(work.text, len(work.versions)) for work in works] == [
        ("Marked", 2),
        ("Final", 2),
        ("Kept", 1),
        ("Late", 1),
    ]
    assert book.submissions[0].marks["overall"].value == 7 and book.submissions[0].has_newer
    assert "still counts for Pupil 1" in later.in_words()


def test_a_cancelled_import_leaves_nothing(desk):
    class CancelLate(Job):
        late = False

        def progress(self, done, total, stage):
            self.late = done >= 100

        def should_stop(self):
            return self.late

    with pytest.raises(Cancelled):
        bring_in(desk, entries_of(["Text"] * 150), job=CancelLate())
    assert desk.classes() == desk.assignments() == []


def test_a_late_essay_moves_nobody_elses_suggestion(desk):
    imported = bring_in(desk, entries_of(sample_texts()[1:]))
    before = score(desk, imported.assignment_id).open_suggestions()
    assert 5 <= sorted(before)[6] <= 8
    bring_in(
        desk,
        [Entry("", "Late", "99", text=sample_texts()[0])],
        imported.class_id,
        imported.assignment_id,
    )
    assert score(desk, imported.assignment_id).open_suggestions()[:-1] == before


def test_bulk_approval_counts_the_unopened_and_leaves_marks_and_flagged_work(desk):
    assignment_id = bring_in(desk, entries_of(sample_texts()[1:6])).assignment_id
    marking.note_opened(desk, score(desk, assignment_id).submissions[1])
    plan = marking.plan_approval(book := desk.gradebook(assignment_id))
    assert (len(plan.chosen), plan.never_opened, plan.flagged) == (4, 3, 1)
    give_mark(desk, assignment_id, 0, 10)
    marking.accept(desk, book, plan.chosen)
    marks = [
        submission.marks.get("overall") for submission in desk.gradebook(assignment_id).submissions
    ]
    assert [mark and mark.accepted for mark in marks] == [False, True, True, None, True]
    assert len(lessons.from_assignment(desk, assignment_id).lesson.examples) == 1


def test_a_change_of_rubric_shows_who_moves_and_cannot_strand_a_mark(desk):
    assignment_id = bring_in(
        desk,
        entries_of(["One", "Two"]),
        rubric=replace(single_mark(Scale(0, 10)), boundaries=((70, "Pass"), (0, "Fail"))),
    ).assignment_id
    give_mark(desk, assignment_id, 0, 7)
    give_mark(desk, assignment_id, 1, 9)
    book = desk.gradebook(assignment_id)
    ((moved, old, new),) = standing.grade_moves(
        book.submissions, book.rubric, replace(book.rubric, boundaries=((75, "Pass"), (0, "Fail")))
    )
    assert (moved.pupil.name, old[-4:], new[-4:]) == ("Pupil 1", "Pass", "Fail")
    with pytest.raises(UserError, match="Pupil 2 has 9"):
        organising.change_assignment(
            desk, assignment_id, "Change rubric", rubric=single_mark(Scale(0, 8))
        )


def teach(desk, assignment_id):
    gathered = lessons.from_assignment(desk, assignment_id)
    plan = teaching.new_plan(desk, gathered.lesson, gathered.labels, None, assignment_id)
    taught = teaching.teach(desk, InThisProcess(), plan, Job())
    return taught.results[0], teaching.keep(desk, plan, "Mine", use=True)


@pytest.fixture
def marked(desk):
    """One assignment set to two classes, with the first twelve of 22 marked."""
    texts = tiny.marked_texts(22)
    entries = entries_of([text for text, _ in texts])
    assignment_id = bring_in(desk, entries[:11]).assignment_id
    bring_in(desk, entries[11:], "10C", assignment_id)
    score(desk, assignment_id)
    for place, (_, mark) in enumerate(texts[:12]):
        give_mark(desk, assignment_id, place, mark)
    return assignment_id


def test_teaching_updates_suggestions_but_neither_marks_nor_the_record(desk, marked):
    before = desk.gradebook(marked)
    record = exporting.grade_record(desk, before, before.submissions[0].id)
    assert "Starter for essays" in record and "0 (typed)" in record
    first, _ = teach(desk, marked)
    after = score(desk, marked)
    assert (
        after.suggester.scorer.name == "Mine"
        and after.open_suggestions()[-1] - after.open_suggestions()[0] >= 5
    )
    assert [s.marks for s in after.submissions] == [s.marks for s in before.submissions]
    assert exporting.grade_record(desk, after, after.submissions[0].id) == record
    # The scorer in use has learnt these very marks, and must not look better for it.
    assert teach(desk, marked)[0].in_use == first.scorer
    assert len(list((desk.library.root / "encoders").iterdir())) == 1


def test_with_no_assignment_the_starter_is_compared_as_placed_on_those_texts(desk):
    lesson = tiny.lesson(22)
    plan = teaching.new_plan(desk, lesson, [""] * 22, None, 0)
    (result,) = teaching.teach(desk, InThisProcess(), plan, Job()).results
    # Its typical score is 6.5 of 10 and the marks average 5.
    assert 0.3 < result.in_use.smd < 0.8


def test_a_scorer_travels_as_one_file_and_bad_files_are_refused(desk, marked, tmp_path):
    _, listed = teach(desk, marked)
    expected = score(desk, marked).open_suggestions()
    desk.library.export(listed, file := tmp_path / "mine.aesdesk-scorer")
    assert tiny.marked_texts(1)[0][0].encode() not in file.read_bytes()
    desk.library.delete(listed)
    assert desk.gradebook(marked).suggester.scorer.is_starter
    teaching.use_scorer(desk, marked, desk.library.import_file(file))
    assert score(desk, marked).open_suggestions() == expected

    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    newer = json.dumps(json.loads(members["manifest.json"]) | {"format_version": 99})
    for change, message in (
        ({"manifest.json": newer}, "newer"),
        ({"config.json": "{}"}, "damaged"),
        ({"manifest.json": "[]"}, "not an"),
    ):
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in (members | change).items():
                archive.writestr(name, content)
        with pytest.raises(UserError, match=message):
            desk.library.import_file(file)
    assert len(desk.library.all()) == 3


def test_a_backup_restores_on_another_computer_with_its_scorers(desk, marked, tmp_path):
    teach(desk, marked)
    book = score(desk, marked)
    safety.back_up_to(desk, backup := tmp_path / "all.aesdesk-backup")
    safety.restore(other := tmp_path / "other", backup)
    backup.write_bytes(backup.read_bytes()[:5000])
    with pytest.raises(UserError, match="Nothing has been changed"):
        safety.restore(other, backup)
    with closing(Desk(other)) as there:
        assert there.gradebook(marked).submissions == book.submissions
        bring_in(there, entries_of(["A new essay"]), "Next year", marked)
        assert score(there, marked).suggester.scorer.name == "Mine"


def test_a_damaged_database_comes_back_from_the_latest_sound_backup(home):
    with closing(Desk(home)) as desk:
        give_mark(desk, assignment_id := bring_in(desk, entries_of(["One"])).assignment_id, 0, 7)
        safety.back_up_if_due(desk)
    data = (path := home / DATABASE_FILE).read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * (len(data) - 8192))
    with pytest.raises(safety.DamagedDatabase):
        Desk(home)
    safety.restore(home, safety.latest_backup(home)[0])
    with closing(Desk(home)) as desk:
        assert desk.gradebook(assignment_id).teacher_totals() == [7]


def test_erasing_removes_the_text_from_disk_and_names_the_backups(desk):
    organising.add_class(desk, "Other")
    desk.database.back_up("before they came")
    imported = bring_in(
        desk,
        [
            Entry("", "Zyxwv", "1", text="Quixotic secret " * 900),
            Entry("", "Stays", "2", text="Kept"),
        ],
    )
    holding = desk.database.back_up("automatic")
    assert safety.erase(desk, imported.class_id, desk.pupils(imported.class_id)[0].id) == [holding]
    on_disk = b"".join(path.read_bytes() for path in desk.home.glob(f"{DATABASE_FILE}*"))
    assert b"Quixotic" not in on_disk and b"Zyxwv" not in on_disk and b"Kept" in on_disk
    assert not desk.database.undo_name
