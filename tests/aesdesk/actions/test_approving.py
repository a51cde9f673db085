"""Nothing drafted reaches a pupil unless the teacher approved that very text."""

from dataclasses import replace

import pytest

from aesdesk.actions import commenting, feedback, marking, organising
from aesdesk.grading.feedback import drafts_of
from aesdesk.grading.records import Banked
from aesdesk.grading.rubric import Rubric, RubricCriterion
from tests.annotated import ESSAY, annotate, class_of
from tests.helpers import bring_in, entries_of, give_mark
from trainer.findings.finding import Family
from trainer.marks.scales import Scale

LEVELS = ((1, "Hard to read."), (3, "Spells common words well."), (5, "Spells every word well."))
RUBRIC = Rubric("Mine", (RubricCriterion("s", "Spelling", Scale(1, 5), levels=LEVELS),))


class Desk:
    """The first pupil's piece, read afresh for each question."""

    def __init__(self, workspace, book):
        self.workspace, self.assignment_id = workspace, book.assignment.id

    @property
    def book(self):
        return self.workspace.gradebook(self.assignment_id)

    @property
    def on(self):
        book = self.book
        return self.workspace, book, book.submissions[0]

    @property
    def work(self):
        _, book, first = self.on
        return self.workspace.work(book, first.id)

    @property
    def shown(self):
        return drafts_of(self.book, self.work, commenting.bank(self.workspace))

    @property
    def sent(self):
        return feedback.for_pupil(*self.on)

    @property
    def waits(self):
        _, book, first = self.on
        return book.feedback_waits(first)

    def approve(self):
        _, book, first = self.on
        marking.accept(self.workspace, book, [first])

    def choose(self, **choices):
        book = self.book
        feedback.choose(self.workspace, book, replace(book.assignment.feedback, **choices), {})

    def ignore_spelling(self, ignored):
        pupil = replace(self.on[2].pupil, ignore_spelling=ignored)
        organising.save_pupil(self.workspace, pupil)
        annotate(self.workspace, self.assignment_id)  # the change has it scored again

    def click(self, mark):
        marking.type_mark(*self.on, RUBRIC.criteria[0], mark, clicked=True)


@pytest.fixture
def desk(workspace):
    return Desk(workspace, class_of(workspace, rubric=RUBRIC))


CHANGES = {
    "a kind is hidden": lambda desk: desk.choose(hidden_kinds=("spelling",)),
    "the pupil's spelling is hidden": lambda desk: desk.ignore_spelling(True),
    "only codes": lambda desk: desk.choose(give_fixes=False),
    "a word is allowed": lambda desk: feedback.allow_word(
        desk.workspace, desk.book, desk.book.assignment.class_ids[0], "becuase"
    ),
    "corrections are dismissed": lambda desk: feedback.dismiss(
        *desk.on, desk.work.found(Family.ERROR)[1:-1]
    ),
    "another level is clicked": lambda desk: desk.click("1"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_comment_that_a_change_overtakes_goes_and_its_replacement_waits(desk, change):
    desk.approve()
    approved = desk.sent.drafts
    CHANGES[change](desk)
    sent, shown = desk.sent.drafts, desk.shown
    assert sent == [draft for draft in approved if draft.topic != "Spelling"] != approved
    assert desk.waits == (shown != sent) and (desk.waits or change.endswith("is hidden"))
    desk.approve()
    assert desk.sent.drafts == shown and not desk.waits


def test_a_change_that_touches_no_comment_leaves_them_word_for_word(desk):
    desk.approve()
    approved = desk.sent.drafts
    commenting.add_to_bank(desk.workspace, [Banked(0, "Check each spelling twice.")])
    desk.choose(most=19)
    desk.approve()
    assert desk.sent.drafts == approved == desk.shown and not desk.waits


def test_corrections_that_were_hidden_at_approval_wait_too(desk):
    desk.choose(hidden_kinds=("spelling",))
    desk.approve()
    desk.choose(hidden_kinds=())
    assert not desk.sent.corrections and desk.waits


def test_so_do_those_of_a_pupil_whose_spelling_was_ignored(desk):
    desk.ignore_spelling(True)
    desk.approve()
    desk.ignore_spelling(False)
    assert not desk.sent.corrections and desk.waits


def test_a_word_taken_out_of_the_dictionary_holds_back_the_other_assignments_too(desk):
    (class_id,) = (assignment := desk.book.assignment).class_ids
    feedback.allow_word(desk.workspace, desk.book, class_id, "fomo")
    desk.approve()
    other = organising.save_assignment(desk.workspace, replace(assignment, id=0, title="Next"))
    book = desk.workspace.gradebook(other)
    feedback.choose(desk.workspace, book, assignment.feedback, {class_id: ""})
    assert not desk.sent.corrections and desk.waits


def test_a_click_approves_only_the_drafts_that_it_leaves_as_they_were(desk):
    before = desk.shown
    desk.click("1")
    assert desk.sent.drafts == [draft for draft in desk.shown if draft in before] != desk.shown
    assert desk.waits


def test_a_draft_that_comes_back_from_under_an_edit_waits(desk):
    removed, *rest = desk.shown
    feedback.edit_draft(desk.workspace, desk.on[2], removed, "")
    desk.approve()
    feedback.draft_again(*desk.on)
    assert desk.sent.drafts == rest and removed in desk.shown and desk.waits


def test_a_mark_approves_nothing_that_was_found_after_the_piece_was_shown(workspace):
    book = workspace.gradebook(bring_in(workspace, entries_of([ESSAY])).assignment_id)
    desk = Desk(workspace, annotate(workspace, book.assignment.id))
    marking.type_mark(workspace, book, book.submissions[0], book.rubric.criteria[0], "5")
    assert not desk.sent.drafts and desk.waits


def test_an_edited_draft_points_where_it_did_when_its_topic_is_no_longer_drafted(desk):
    step = next(draft for draft in desk.shown if draft.topic == "Spelling")
    feedback.edit_draft(desk.workspace, desk.on[2], step, "Learn this one.")
    desk.choose(hidden_kinds=("spelling",))
    give_mark(desk.workspace, desk.assignment_id, 0, 5)
    assert [d.span for d in desk.sent.drafts if d.text == "Learn this one."] == [step.span]
