"""Scoring an assignment. Each result is saved as it arrives, so nothing is done twice."""

from collections.abc import Sequence

from aesdesk.actions import following
from aesdesk.actions.workspace import Workspace
from aesdesk.grading.fit import credited, treatment
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Submission
from aesdesk.store import assignments, findings, suggestions
from aesdesk.worker.client import Runner
from aesdesk.worker.requests.scoring import Score, ScoredText, WhichDevice
from trainer.job import Job


def waiting(book: Gradebook) -> list[Submission]:
    """Work that release 1 scored has no corrections yet, so it is read once more."""
    read = [] if book.points.short else [s for s in book.submissions if s.outputs is not None]
    return book.unscored() + [s for s in read if not s.annotated]


def score_assignment(
    workspace: Workspace, runner: Runner, assignment_id: int, job: Job, first: Sequence[int] = ()
) -> str:
    """Bring every suggestion up to date, beginning with the versions in `first`.

    Returns the device used, if there was work to score.
    """
    turn = {version_id: place for place, version_id in enumerate(first)}
    book, device = workspace.gradebook(assignment_id), ""
    if due := sorted(waiting(book), key=lambda s: turn.get(s.version_id or 0, len(turn))):
        device = _score(workspace, runner, book, due, job)
        fix_placement(workspace, assignment_id)
    following.refit(workspace, runner, assignment_id, job)
    return device


def _score(
    workspace: Workspace, runner: Runner, book: Gradebook, due: list[Submission], job: Job
) -> str:
    assignment, texts = book.assignment, workspace.texts(book.assignment.id)
    by_version = {s.version_id: s for s in due if s.version_id and s.version_id in texts}

    def save(scored: ScoredText) -> None:
        with workspace.database.write(None) as connection:
            suggestions.put(
                connection,
                scored.key,
                book.basis,
                scored.scores,
                scored.attention,
                scored.doubt,
                treatment(by_version[scored.key]),
            )
            findings.put(connection, scored.key, book.basis, scored.findings)
        job.partial(scored.key)

    request = Score(
        workspace.model(workspace.library.in_use(assignment.scorer, assignment.scorer_kind)),
        {key: texts[key] for key in by_version},
        list(texts.values()),
        assignment.prompt,
        assignment.source,
        annotate=True,
        ignore_spelling=frozenset(key for key, s in by_version.items() if s.pupil.ignore_spelling),
        credited={key: credited(s.dismissed) for key, s in by_version.items()},
    )
    return runner.run(request, job, save)


def fix_placement(workspace: Workspace, assignment_id: int) -> None:
    """From now on, work that comes in late moves nobody else's suggestion."""
    book = workspace.gradebook(assignment_id)
    if book.suggester.placement != book.assignment.placement:
        with workspace.database.write(None) as connection:
            assignments.set_placement(connection, assignment_id, book.suggester.placement)


def device_in_use(workspace: Workspace, runner: Runner, job: Job) -> str:
    return runner.run(WhichDevice(workspace.device), job)
