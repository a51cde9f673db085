"""Scoring an assignment. Each result is saved as it arrives, so nothing is done twice."""

from aesdesk.actions.workspace import Workspace
from aesdesk.grading.fit import treatment
from aesdesk.store import assignments, findings, suggestions
from aesdesk.worker.client import Runner
from aesdesk.worker.requests.scoring import Score, ScoredText, WhichDevice
from trainer.job import Job


def score_assignment(
    workspace: Workspace, runner: Runner, assignment_id: int, job: Job, first_class: int = 0
) -> str:
    """Score what has no current suggestion. Returns the device used, if there was work to do."""
    book = workspace.gradebook(assignment_id)
    assignment, texts = book.assignment, workspace.texts(assignment_id)
    waiting = sorted(book.unscored(), key=lambda s: s.pupil.class_id != first_class)
    if not waiting:
        return ""

    treatments = {s.version_id: treatment(s) for s in waiting}

    def save(scored: ScoredText) -> None:
        with workspace.database.write(None) as connection:
            suggestions.put(
                connection,
                scored.key,
                book.basis,
                scored.scores,
                scored.attention,
                scored.doubt,
                treatments[scored.key],
            )
            findings.put(connection, scored.key, book.basis, scored.findings)
        job.partial(scored.key)

    request = Score(
        workspace.model(workspace.library.in_use(assignment.scorer, assignment.scorer_kind)),
        {s.version_id: texts[s.version_id] for s in waiting if s.version_id in texts},
        list(texts.values()),
        assignment.prompt,
        assignment.source,
    )
    device = runner.run(request, job, save)
    fix_placement(workspace, assignment_id)
    return device


def fix_placement(workspace: Workspace, assignment_id: int) -> None:
    """From now on, work that comes in late moves nobody else's suggestion."""
    book = workspace.gradebook(assignment_id)
    if book.suggester.placement != book.assignment.placement:
        with workspace.database.write(None) as connection:
            assignments.set_placement(connection, assignment_id, book.suggester.placement)


def device_in_use(workspace: Workspace, runner: Runner, job: Job) -> str:
    return runner.run(WhichDevice(workspace.device), job)
