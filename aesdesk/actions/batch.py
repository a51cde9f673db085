"""The command line's use cases: files in and files out, with no database and no kept readings."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from aesdesk.actions import marked_sheets
from aesdesk.actions.library import starter, unpacked_scorer
from aesdesk.intake.headings import plain_heading
from aesdesk.intake.preview import Preview, read_preview, with_columns
from aesdesk.worker.client import InThisProcess
from aesdesk.worker.requests import Model
from aesdesk.worker.requests.scoring import Score, ScoredText
from aesdesk.worker.requests.teaching import FineTune, QuickFit, ScoreMarked
from trainer.checkpoint import folder
from trainer.checkpoint.manifest import KINDS, Manifest
from trainer.errors import UserError
from trainer.job import Job
from trainer.marks.agreement import Agreement, Taught, by_group, measure
from trainer.marks.examples import mark_table
from trainer.marks.scales import Scale
from trainer.teaching.training_set import TrainingSet
from trainer.tuning.recipes import Recipe


@dataclass(frozen=True)
class Choices:
    """Corrections to what is guessed about a spreadsheet."""

    text: str | None = None
    id: str | None = None
    name: str | None = None
    sheet: str | None = None


def preview_file(path: Path, choices: Choices) -> Preview:
    preview = read_preview([path])
    if choices != Choices():
        if preview.table is None:
            raise UserError(f"{path.name} is not a spreadsheet, so it has no columns to choose.")
        wanted = (choices.sheet or preview.table.sheet.name).casefold()
        table = next((t for t in preview.tables if t.sheet.name.casefold() == wanted), None)
        if table is None:
            names = ", ".join(f"“{t.sheet.name}”" for t in preview.tables)
            raise UserError(f"There is no sheet “{choices.sheet}”. Choose one of: {names}.")
        columns = table.guess_columns().corrected(
            *(table.find_column(c) if c else None for c in (choices.text, choices.id, choices.name))
        )
        preview = with_columns(preview, table, columns)
    if preview.doubt:
        raise UserError(f"{preview.doubt} Choose one with --text-column.")
    if preview.is_roster and preview.table:
        raise UserError(
            f"No column of essays was found in {path.name}. Name it with --text-column, "
            f"one of: {preview.table.listed_columns()}."
        )
    return preview


@contextmanager
def scorer_folder(given: str) -> Iterator[Path]:
    if given in KINDS:
        yield starter(given).path
    elif Path(given).is_file():
        with unpacked_scorer(Path(given)) as path:
            yield path
    elif Path(given).is_dir():
        yield Path(given)
    else:
        raise UserError(f"There is no scorer at {given}. Give essay, summary or a scorer's folder.")


def _check_source(manifest: Manifest, source: str) -> None:
    if manifest.kind == "summary" and not source:
        raise UserError("This scorer marks summaries. Give the source text with --source FILE.")


def score_file(
    preview: Preview,
    scorer: Path,
    out: Path,
    prompt: str,
    source: str,
    raw: bool,
    device: str,
    job: Job,
) -> None:
    from aesdesk.reports import cells, workbook

    manifest = Manifest.read(scorer)
    _check_source(manifest, source)
    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise UserError("The name after --out must end in .xlsx or .csv.")
    if not out.parent.is_dir():
        raise UserError(f"There is no folder {out.parent}. Create it, or choose another for --out.")
    if not preview.entries:
        raise UserError(f"{preview.origin} holds nothing to score. See why with aesdesk preview.")
    texts = dict(enumerate(entry.text for entry in preview.entries))
    results: list[ScoredText] = []
    InThisProcess().run(
        Score(Model(scorer, device, None), texts, [], prompt, source), job, results.append
    )
    rows: list[cells.Row] = []
    for entry, result in zip(preview.entries, results, strict=True):
        scores, flags = result.scores, result.findings
        shown = [
            None if not scores else scores[c.name] if raw else c.scale.snap(scores[c.name])
            for c in manifest.criteria
        ]
        rows.append([entry.shown_id, entry.name, *shown, "; ".join(flag.kind for flag in flags)])
    header = ["id", "name", *(criterion.name for criterion in manifest.criteria), "flags"]
    if out.suffix.lower() == ".csv":
        cells.write_csv(out, header, rows)
    else:
        workbook.write_scores(out, header, rows, {"Suggestions by": manifest.name})


def _gather(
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
) -> Taught:
    folder.check_free(out)
    table = preview.need_table()
    places = [table.find_column(column) for column in columns]
    training_set = _gather(
        preview,
        [(at, marked_sheets.guess_scale(table, at, ends, step)) for at in places],
        source,
        group,
        job,
    )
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


def evaluate_file(
    preview: Preview,
    scorer: Path,
    columns: Sequence[str],
    source: str,
    group: str | None,
    device: str,
    job: Job,
) -> dict[str, tuple[Agreement, dict[str, Agreement]]]:
    """Each column of marks against the criterion of its name: in all, and for each group."""
    manifest, table = Manifest.read(scorer), preview.need_table()
    _check_source(manifest, source)
    names = [plain_heading(criterion.name) for criterion in manifest.criteria]
    places, outputs = [table.find_column(column) for column in columns], []
    for place in places:
        if (name := plain_heading(table.label(place))) in names:
            outputs.append(names.index(name))
        elif len(names) == 1 or (names[0] == "overall" and len(places) == 1):
            outputs.append(0)
        else:
            raise UserError(
                f"Name each column of marks after one of the scorer's criteria: {', '.join(names)}."
            )
    scales = [manifest.criteria[output].scale for output in outputs]
    if not manifest.is_starter:
        # A scale that was guessed from the training marks may not reach this file's extremes.
        scales = [
            marked_sheets.widened(scale, table, at)
            for scale, at in zip(scales, places, strict=True)
        ]
    training_set = _gather(preview, list(zip(places, scales, strict=True)), source, group, job)
    if not training_set.examples:
        raise UserError("No row has both a text and a mark. Check the columns.")
    scored = InThisProcess().run(ScoreMarked(Model(scorer, device, None), training_set), job)
    if seen := scored.learnt_from:
        job.notice(f"The scorer was taught on {seen} of these texts, so the figures flatter it.")
    agreements = {}
    for criterion, marks, output in zip(
        training_set.criteria, mark_table(training_set.examples).T, outputs, strict=True
    ):
        if not (marked := ~np.isnan(marks)).any():
            raise UserError(f"“{criterion.name}” holds no marks. Check the column.")
        pair = marks[marked], np.array(scored.scores)[marked, output]
        groups = [training_set.examples[at].group for at in np.flatnonzero(marked)]
        agreements[criterion.name] = (
            measure(*pair, criterion.scale),
            by_group(*pair, groups, criterion.scale),
        )
    return agreements
