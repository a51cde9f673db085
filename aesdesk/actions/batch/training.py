"""aesdesk train."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aesdesk.actions import marked_sheets
from aesdesk.actions.batch.points import scheme_for
from aesdesk.actions.library import starter
from aesdesk.intake.preview import Preview
from aesdesk.worker.client import InThisProcess
from aesdesk.worker.requests import Model
from aesdesk.worker.requests.teaching import FineTune, QuickFit
from trainer.checkpoint import folder
from trainer.errors import UserError
from trainer.job import Job
from trainer.marks.agreement import Taught
from trainer.marks.scales import Scale
from trainer.teaching.training_set import TrainingSet
from trainer.tuning.recipes import Recipe


def gather(
    preview: Preview, scales: Sequence[tuple[int, Scale]], source: str, group: str | None, job: Job
) -> TrainingSet:
    place = preview.need_table().find_column(group) if group else None
    gathered = marked_sheets.from_sheet(preview, scales, source, group=place)
    if faults := gathered.faults:
        more = f" {len(faults) - 1} more rows have such a fault." if len(faults) > 1 else ""
        raise UserError(f"{faults[0].where}: {faults[0].reason}{more}")
    if gathered.left_out and gathered.training_set.examples:
        first = gathered.left_out[0]
        job.notice(
            f"Rows left out: {len(gathered.left_out)}. The first is {first.where}: {first.reason}"
        )
    return gathered.training_set


def _check_destination(out: Path) -> None:
    """Before any training, which could take hours."""
    try:
        folder.check_free(out)
        nearest = next(place for place in out.absolute().parents if place.exists())
    except OSError as error:
        raise UserError(
            f"{out} cannot be used ({error.strerror}). Choose another --out."
        ) from error
    if not nearest.is_dir():
        raise UserError(f"{nearest} is a file, so it cannot hold a folder. Choose another --out.")
    if not os.access(nearest, os.W_OK):
        raise UserError(f"You cannot write to {nearest}. Choose another --out.")


def train_on_file(
    preview: Preview,
    columns: Sequence[str],
    ends: tuple[float, float] | None,
    step: float | None,
    source: str,
    group: str | None,
    recipe: Recipe | None,
    seed: int,
    out: Path,
    device: str,
    job: Job,
    points: Path | None = None,
) -> Taught:
    _check_destination(out)
    scheme = scheme_for(points)
    table = preview.need_table()
    places = [table.find_column(column) for column in columns]
    training_set = gather(
        preview,
        [(at, marked_sheets.guess_scale(table, at, ends, step)) for at in places],
        source,
        group,
        job,
    )
    training_set = replace(training_set, points=scheme.lines)
    if ends is None and not all(marked_sheets.names_its_top(table, at) for at in places):
        training_set = replace(training_set, ranges="guessed")
        job.notice("The range was guessed from the marks. If others were possible, give --range.")
    training_set.check(recipe.name if recipe else "quick")
    model = Model(starter(training_set.kind).path, device, None)
    if recipe is None:
        return InThisProcess().run(QuickFit(model, training_set, out, seed), job)
    # Named after the data and the settings, so that only the very same command takes it up again.
    recipe = replace(recipe, seed=seed)
    work = out.with_name(f"{out.name}.unfinished-{training_set.fingerprint(recipe)}")
    taught = InThisProcess().run(FineTune(model, training_set, recipe, work, out), job)
    shutil.rmtree(work)
    return taught
