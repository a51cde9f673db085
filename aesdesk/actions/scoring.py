"""Scoring an assignment. Each result is saved as it arrives, so nothing is done twice."""

from typing import Any

from aesdesk.actions.workspace import Workspace
from aesdesk.store import assignments, suggestions
from aesdesk.worker.client import Runner
from trainer.job import Job, Relay


class _Saving(Relay):
    def __init__(self, job: Job, workspace: Workspace, basis: str) -> None:
        super().__init__(job)
        self._desk, self._basis = workspace, basis

    def partial(self, result: Any) -> None:
        version_id, outputs, attention, doubt, flags = result
        with self._desk.database.write(None) as connection:
            suggestions.put(connection, version_id, self._basis, outputs, attention, doubt)
            suggestions.set_flags(connection, version_id, flags)
        super().partial(version_id)


def score_assignment(
    workspace: Workspace, runner: Runner, assignment_id: int, job: Job, first_class: int = 0
) -> str:
    """Score what has no current suggestion. Returns the device used, if there was work to do."""
    book = workspace.gradebook(assignment_id)
    assignment, texts = book.assignment, workspace.texts(assignment_id)
    waiting = sorted(book.unscored(), key=lambda s: s.pupil.class_id != first_class)
    if not waiting:
        return ""
    device: str = runner.run(
        "score",
        _Saving(job, workspace, book.basis),
        scorer=workspace.library.in_use(assignment.scorer, assignment.kind).path,
        device=workspace.device,
        kept=workspace.readings,
        texts={s.version_id: texts[s.version_id] for s in waiting if s.version_id in texts},
        classmates=list(texts.values()),
        prompt=assignment.prompt,
        source=assignment.source,
    )
    fix_placement(workspace, assignment_id)
    return device


def fix_placement(workspace: Workspace, assignment_id: int) -> None:
    """From now on, work that comes in late moves nobody else's suggestion."""
    book = workspace.gradebook(assignment_id)
    if book.suggester.placement != book.assignment.placement:
        with workspace.database.write(None) as connection:
            assignments.set_placement(connection, assignment_id, book.suggester.placement)


def device_in_use(workspace: Workspace, runner: Runner, job: Job) -> str:
    return str(runner.run("which_device", job, device=workspace.device))
