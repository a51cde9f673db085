"""The teacher's say on what the model found and drafted, and what then goes to pupils."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from aesdesk.actions.gradebooks import read_gradebook
from aesdesk.actions.workspace import Revised, Workspace, read_work
from aesdesk.grading import feedback, results
from aesdesk.grading.corrections import Correction, FeedbackChoices
from aesdesk.grading.drafting.drafts import Draft
from aesdesk.grading.feedback import Feedback
from aesdesk.grading.gradebook import Approval, Gradebook, Work
from aesdesk.grading.records import Submission
from aesdesk.intake.markup import tidy
from aesdesk.store import assignments, comments, findings
from aesdesk.store.database import Transaction
from trainer.findings.finding import Decision, Finding
from trainer.text.words import plain_words


def approve(
    connection: Transaction,
    book: Gradebook,
    shown: Submission,
    before: Work | None = None,
    afresh: bool = False,
) -> None:
    """Approve what the desk shows of a fully marked piece, and take back the approval of any other.

    It may still show the piece as it was `before` a change, or have drafted its comments `afresh`.
    """
    work, approval = read_work(connection, book, shown.id), None
    submission, bank = work.submission, comments.bank(connection)
    # The teacher saw no feedback on a piece that was read only just now.
    read = feedback.is_read(work) and shown.annotated >= submission.annotated
    if work.approval or (read and results.is_marked(submission, book.rubric)):
        seen = replace(work, approval=None) if afresh else before or work
        basis = work.approval.basis if work.approval else book.basis
        approval = Approval(basis, feedback.to_approve(book, seen, bank))
        if before:
            was, now = (feedback.compose(book, each, bank) for each in (before, work))
            approval = feedback.carried_over(approval, was, now, work.edits)
    _save_approval(connection, work, approval)


def settle(
    connection: Transaction, book: Gradebook, before: Work, earlier: Gradebook | None = None
) -> None:
    """After a change to one piece, take out the approved drafts that it has overtaken.

    `earlier` is the gradebook as it was, if that has changed too.
    """
    work, approval = read_work(connection, book, before.submission.id), None
    if work.approval and before.approval:
        states, bank = ((earlier or book, before), (book, work)), comments.bank(connection)
        seen, shown = ({e.finding for e in feedback.piece_of(*each).errors} for each in states)
        # Corrections that were hidden when it was approved have not been read either.
        if shown <= seen:
            was, now = (feedback.compose(*each, bank) for each in states)
            approval = feedback.carried_over(before.approval, was, now, work.edits)
    _save_approval(connection, work, approval)


@contextmanager
def settling(
    workspace: Workspace,
    connection: Transaction,
    assignment_ids: Iterable[int],
    touches: Callable[[Submission], bool] = lambda _: True,
) -> Iterator[None]:
    """Round a change to the points, the choices or the pupil that approved feedback rests on."""
    begun = []
    for id_ in assignment_ids:
        book = read_gradebook(connection, workspace.library, id_)
        touched = [s for s in book.submissions if s.feedback_approved and touches(s)]
        if touched:
            begun.append((book, [read_work(connection, book, s.id) for s in touched]))
    yield
    for earlier, works in begun:
        book = read_gradebook(connection, workspace.library, earlier.assignment.id)
        for before in works:
            settle(connection, book, before, earlier)


def _save_approval(connection: Transaction, work: Work, approval: Approval | None) -> None:
    if approval != work.approval or (work.submission.feedback_approved and not approval):
        comments.set_approval(connection, work.submission.version_id or 0, approval)


def dismiss(
    workspace: Workspace, book: Gradebook, submission: Submission, found: Sequence[Finding]
) -> Revised:
    with workspace.database.write(f"Dismiss {found[0].family}") as connection:
        before = read_work(connection, book, submission.id)
        for finding in found:
            findings.decide(connection, submission.version_id or 0, finding, Decision.DISMISSED)
        settle(connection, book, before)
    return Revised((submission.id,))


def dismiss_alike(
    workspace: Workspace, book: Gradebook, submission: Submission, correction: Correction
) -> Revised:
    """In this piece only: what is right for one pupil's sentence may be wrong in another's."""
    errors = feedback.piece_of(book, workspace.work(book, submission.id)).errors
    alike = [other.finding for other in errors if other.likeness == correction.likeness]
    return dismiss(workspace, book, submission, alike or [correction.finding])


def keep_correction(
    workspace: Workspace, submission: Submission, correction: Correction
) -> Revised:
    """So that it is among those that the pupil sees, however many there are."""
    with workspace.database.write("Keep correction") as connection:
        version_id = submission.version_id or 0
        findings.decide(connection, version_id, correction.finding, Decision.CONFIRMED)
    return Revised((submission.id,))


def allow_word(workspace: Workspace, book: Gradebook, class_id: int, word: str) -> None:
    word = " ".join(plain_words(word)).removesuffix("'s")
    words = (*book.dictionaries.get(class_id, ()), word)
    texts = workspace.texts(book.assignment.id)

    def has_it(submission: Submission) -> bool:
        return word in texts.get(submission.version_id or 0, "").lower()

    with (
        workspace.database.write("Add to class dictionary") as connection,
        settling(workspace, connection, [book.assignment.id], has_it),
    ):
        comments.set_dictionary(connection, class_id, words)


def choose(
    workspace: Workspace, book: Gradebook, choices: FeedbackChoices, typed: Mapping[int, str]
) -> None:
    """`typed` holds dictionaries as the teacher wrote them, by class id."""
    (assignment,) = workspace.assignments(book.assignment.id)
    assignment = replace(assignment, feedback=choices)
    words = {class_id: tuple(sorted(set(plain_words(each)))) for class_id, each in typed.items()}
    # A class's other assignments share its dictionary, and a word taken out becomes an error there.
    shrunk = {id_ for id_, each in words.items() if set(book.dictionaries.get(id_, ())) - set(each)}
    sharing = [other.id for other in workspace.assignments() if shrunk & set(other.class_ids)]
    with (
        workspace.database.write("Change feedback choices") as connection,
        settling(workspace, connection, {assignment.id, *sharing}),
    ):
        assignments.save(connection, assignment)
        for class_id, each in words.items():
            comments.set_dictionary(connection, class_id, each)


def edit_draft(workspace: Workspace, submission: Submission, draft: Draft, text: str) -> Revised:
    """With no text, the draft is removed, and no other takes its place."""
    version_id = submission.version_id or 0
    with workspace.database.write("Edit draft", f"draft {version_id} {draft.topic}") as connection:
        comments.put_edit(connection, version_id, replace(draft, text=tidy(text)))
    return Revised((submission.id,))


def draft_again(workspace: Workspace, book: Gradebook, submission: Submission) -> Revised:
    """What was approved is the teacher's edit, not the draft that comes back in its place."""
    with workspace.database.write("Draft again") as connection:
        before = read_work(connection, book, submission.id)
        if approval := before.approval:
            unedited = [
                d for d in feedback.with_edits(approval.drafts, before.edits) if not d.edited
            ]
            before = replace(before, approval=replace(approval, drafts=unedited))
        comments.remove_edits(connection, submission.version_id or 0)
        settle(connection, book, before)
    return Revised((submission.id,))


def for_pupil(workspace: Workspace, book: Gradebook, submission: Submission) -> Feedback:
    return feedback.for_pupil(book, workspace.work(book, submission.id))


def approved_comments(workspace: Workspace, book: Gradebook) -> dict[int, str]:
    """By submission id: the teacher's comment, followed by the drafts that they approved."""
    return {s.id: for_pupil(workspace, book, s).in_words for s in book.submissions}
