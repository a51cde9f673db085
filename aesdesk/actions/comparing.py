"""A newly taught scorer's results, beside those of the suggestions that the desk gives now."""

from dataclasses import replace

import numpy as np

from aesdesk.actions.library import starter
from aesdesk.actions.scoring import score_assignment
from aesdesk.actions.workspace import Workspace
from aesdesk.grading.placement import Placement
from aesdesk.grading.rubric import Rubric, RubricCriterion
from aesdesk.grading.suggesting import OVERALL, Suggester
from aesdesk.worker.client import Runner
from aesdesk.worker.requests.teaching import FairScores
from trainer.job import Job
from trainer.marks.agreement import Result, measure
from trainer.teaching.training_set import TrainingSet

_ENOUGH_TO_COMPARE = 0.8  # of the tested texts: a fine-tune has no fair score for those it learnt


def beside_suggestions(
    workspace: Workspace,
    runner: Runner,
    assignment_id: int,
    training_set: TrainingSet,
    results: list[Result],
    job: Job,
) -> list[Result]:
    kind, examples = training_set.kind, training_set.examples
    found = [a for a in workspace.assignments(assignment_id) if a.kind == kind]
    in_use = workspace.library.in_use(found[0].scorer, kind) if found else starter(kind)
    rows = sorted({row for result in results for row in result.rows})
    texts = [(examples[row].text, examples[row].source) for row in rows]
    fair = runner.run(FairScores(workspace.model(in_use), texts), job)

    if found:
        score_assignment(workspace, runner, assignment_id, job)
        now = workspace.gradebook(assignment_id).suggester
        rubric, placement = now.rubric, now.placement
    else:  # as a new assignment with these criteria would have it
        output = OVERALL if len(results) == 1 else ""
        criteria = (
            RubricCriterion(r.criterion, r.criterion, r.scale, output=output) for r in results
        )
        rubric, placement = Rubric("", tuple(criteria)), Placement()
    in_class = set(workspace.texts(assignment_id).values()) if found else set()
    if in_use.manifest.is_starter and in_class.isdisjoint(text for text, _ in texts):
        placement = placement.centred_on([outputs for outputs in fair if outputs])
    suggester = Suggester(rubric, in_use.manifest, placement)
    suggested = {
        c: {
            row: suggester.unrounded(c, outputs)
            for row, outputs in zip(rows, fair, strict=True)
            if outputs and suggester.has_suggestion(c, outputs)
        }
        for c in rubric.criteria
    }

    by_name, compared = {c.name.casefold(): c for c in rubric.criteria}, []
    for result in results:
        alone = rubric.criteria[0] if len(rubric.criteria) == len(results) == 1 else None
        if criterion := by_name.get(result.criterion.casefold(), alone):
            result = _beside(
                result, criterion, suggested[criterion], training_set.ranges == "given"
            )
        compared.append(result)
    return compared


def _beside(
    result: Result, criterion: RubricCriterion, suggested: dict[int, float], range_given: bool
) -> Result:
    known = [
        (m, suggested[row])
        for row, m in zip(result.rows, result.marks, strict=True)
        if row in suggested
    ]
    if len(known) < _ENOUGH_TO_COMPARE * len(result.rows):
        return result
    (marks, scores), theirs, ours = np.array(known).T, result.scale, criterion.scale
    if range_given:
        shown = np.array([ours.snap(score) for score in scores]) if theirs != ours else scores
        scores = theirs.low + (shown - ours.low) / ours.span * theirs.span
        return replace(result, in_use=measure(marks, scores, theirs))
    # The marks of a guessed range are compared as they are, on the desk's own scale.
    return replace(result, in_use=measure(marks, scores, ours)) if ours.holds(theirs) else result
