"""Teaching a scorer in the application: picking work to mark, training, resuming and adopting."""

import json
import shutil
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from aesdesk.actions import organising
from aesdesk.actions.desk import Desk
from aesdesk.actions.library import Listed, starter
from aesdesk.grading import standing
from aesdesk.grading.records import Placement
from aesdesk.grading.rubric import Rubric, RubricCriterion
from aesdesk.grading.suggesting import OVERALL, Suggester, centred_on, output_names
from aesdesk.reports.saving import replacing
from aesdesk.worker.client import Runner
from trainer.agreement import Result, Taught, measure
from trainer.errors import UserError
from trainer.job import Job, Relay
from trainer.lesson import Lesson
from trainer.tuning.recipes import RECOMMENDED, Recipe

_PLAN_FILE = "plan.json"
MARKS_WORTH_FINE_TUNING = 3000


@dataclass(frozen=True)
class Plan:
    """One attempt at teaching. A fine-tune's plan stays on disk until it is used or discarded."""

    lesson: Lesson
    labels: list[str]
    recipe: Recipe | None  # None for a quick fit
    assignment_id: int  # 0 if the scorer is for no assignment in particular
    folder: Path

    @property
    def scorer(self) -> Path:
        return self.folder / "scorer"


def recommended_recipe(lesson: Lesson) -> Recipe | None:
    return RECOMMENDED if len(lesson.examples) >= MARKS_WORTH_FINE_TUNING else None


def pick_work(desk: Desk, runner: Runner, assignment_id: int, count: int, job: Job) -> list[int]:
    """The ids of the unmarked submissions most worth marking, from all the assignment's classes."""
    book, texts = desk.gradebook(assignment_id), desk.texts(assignment_id)
    source = book.assignment.source
    written = {s.id: (s, texts[s.version_id]) for s in book.submissions if s.words and s.version_id}
    typed = [text for s, text in written.values() if any(not m.accepted for m in s.marks.values())]
    # Flagged work is no example of the usual standard, and a copy of a text teaches nothing new.
    waiting = {
        text: s.id
        for s, text in written.values()
        if standing.needs_review(s, book.rubric) and not s.flags and text not in typed
    }
    if not waiting:
        return []
    places = runner.run(
        "pick",
        job,
        scorer=starter(book.assignment.kind).path,
        device=desk.device,
        kept=desk.readings,
        marked=[(text, source) for text in typed],
        unmarked=[(text, source) for text in waiting],
        count=count,
    )
    ids = list(waiting.values())
    return [ids[place] for place in places]


def new_plan(
    desk: Desk, lesson: Lesson, labels: list[str], recipe: Recipe | None, assignment_id: int
) -> Plan:
    lesson.check(recipe.name if recipe else "quick")
    plan = Plan(lesson, labels, recipe, assignment_id, desk.training / uuid.uuid4().hex[:12])
    if recipe:
        with suppress(OSError):  # the write below says why
            plan.folder.mkdir(parents=True)
        with replacing(plan.folder / _PLAN_FILE) as draft:
            draft.write_text(json.dumps(asdict(plan) | {"folder": ""}), encoding="utf-8")
    return plan


def unfinished_plans(desk: Desk) -> list[Plan]:
    """Fine-tunes that a stop, a crash or closing the window left behind, the latest first."""
    plans = []
    for path in sorted(desk.training.glob(f"*/{_PLAN_FILE}"), key=lambda p: -p.stat().st_mtime):
        with suppress(ValueError, KeyError, TypeError, UserError):
            saved = json.loads(path.read_text(encoding="utf-8"))
            lesson, recipe = Lesson.from_dict(saved["lesson"]), Recipe.from_dict(saved["recipe"])
            plans.append(Plan(lesson, saved["labels"], recipe, saved["assignment_id"], path.parent))
    return plans


def discard(plan: Plan) -> None:
    shutil.rmtree(plan.folder, ignore_errors=True)


def estimate_seconds(
    desk: Desk, runner: Runner, lesson: Lesson, recipe: Recipe | None, job: Job
) -> float | None:
    scorer = starter(lesson.kind).path
    seconds: float | None = runner.run(
        "estimate", job, scorer=scorer, device=desk.device, lesson=lesson, recipe=recipe
    )
    return seconds


def teach(desk: Desk, runner: Runner, plan: Plan, job: Job) -> Taught:
    """Train, or go on training. The result waits in the plan's folder, outside the library."""
    shutil.rmtree(plan.scorer, ignore_errors=True)
    common = {
        "scorer": starter(plan.lesson.kind).path,
        "device": desk.device,
        "lesson": plan.lesson,
    }
    if plan.recipe is None:
        taught = runner.run(
            "quick_fit", job, kept=desk.readings, target=plan.scorer, seed=0, **common
        )
    else:
        taught = runner.run(
            "fine_tune", job, recipe=plan.recipe, work=plan.folder, target=plan.scorer, **common
        )
    comparing = Relay(job, "Comparing with the scorer in use", stoppable=taught.finished)
    return Taught(
        _beside_scorer_in_use(desk, runner, plan, taught.results, comparing), taught.finished
    )


def _beside_scorer_in_use(
    desk: Desk, runner: Runner, plan: Plan, results: list[Result], job: Job
) -> list[Result]:
    lesson = plan.lesson
    found = [a for a in desk.assignments(plan.assignment_id) if a.kind == lesson.kind]
    in_use = desk.library.in_use(found[0].scorer if found else "", lesson.kind)
    chosen = {c.name: c.output for c in found[0].rubric.criteria} if found else {}
    names = output_names(in_use.manifest)

    rows = sorted({row for result in results for row in result.rows})
    texts = [(lesson.examples[row].text, lesson.examples[row].source) for row in rows]
    fair = runner.run(
        "fair_scores", job, scorer=in_use.path, device=desk.device, kept=desk.readings, texts=texts
    )
    outputs = dict(zip(rows, fair, strict=True))
    placement = found[0].placement if found else Placement()
    if in_use.manifest.is_starter:  # as it would be placed on a class of these texts
        placement = centred_on(placement, [row for row in fair if row])
    compared = []
    for result in results:
        name, alone = result.criterion, len(results) == 1
        fallback = OVERALL if alone and in_use.manifest.is_starter else name.casefold()
        wanted = (chosen.get(name), name, name.casefold(), fallback, names[0] if alone else "")
        output = next((candidate for candidate in wanted if candidate in names), "")
        known = [
            (mark, outputs[row])
            for row, mark in zip(result.rows, result.marks, strict=True)
            if outputs[row]
        ]
        if output and result.scale.high > 0 and len(known) >= 0.8 * len(result.rows):
            criterion = RubricCriterion(name, name, result.scale, output=output)
            suggester = Suggester(Rubric("", (criterion,)), in_use.manifest, placement)
            scores = np.array([suggester.unrounded(criterion, row) for _, row in known])
            result = replace(
                result, in_use=measure(np.array([m for m, _ in known]), scores, result.scale)
            )
        compared.append(result)
    return compared


def keep(desk: Desk, plan: Plan, name: str, use: bool) -> Listed:
    """Put the taught scorer in the library and, if wanted, to work on its assignment."""
    listed = desk.library.adopt(plan.scorer, name)
    if use and any(a.kind == plan.lesson.kind for a in desk.assignments(plan.assignment_id)):
        use_scorer(desk, plan.assignment_id, listed)
    return listed


def use_scorer(desk: Desk, assignment_id: int, listed: Listed) -> None:
    (assignment,) = desk.assignments(assignment_id)
    if listed.manifest.kind != assignment.kind:
        raise UserError(
            f"That scorer is for {listed.manifest.kind} work, and this assignment is not."
        )
    organising.change_assignment(desk, assignment_id, "Choose scorer", scorer=listed.id)
