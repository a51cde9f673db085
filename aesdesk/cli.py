"""The command line. Plain `aesdesk` opens the window."""

import json
import math
import multiprocessing
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from aesdesk import __version__
from trainer.errors import UserError, describe_unexpected
from trainer.job import Job

if TYPE_CHECKING:
    from aesdesk.intake.preview import Preview
    from trainer.marks.agreement import Agreement

# Each command imports what it needs, since the worker imports this module again as it starts.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _option(help_text: str, *names: str) -> Any:
    return typer.Option(*names, help=help_text, show_default=False)


File = Annotated[Path, typer.Argument(help="A spreadsheet, a document, a folder or a zip.")]
Column = Annotated[str | None, _option("A heading, letter or number, if the guess is wrong.")]
SheetName = Annotated[str | None, _option("The sheet to read, in a workbook with several.")]
Source = Annotated[Path | None, _option("A file with the source text, for summaries.")]
Marks = Annotated[list[str], _option("A column of marks. Repeat it for several criteria.")]
Device = Annotated[str, _option("auto (the default), cuda, mps or cpu.")]
Group = Annotated[str | None, _option("A column of groups of pupils, to report on apart.")]
AsJson = Annotated[bool, _option("Print JSON.", "--json")]


class _Reporter(Job):
    def __init__(self, bars: Any) -> None:
        self._bars, self._bar = bars, bars.add_task("Starting", total=None)

    def progress(self, done: int, total: int, stage: str) -> None:
        self._bars.update(self._bar, completed=done, total=total or None, description=stage)

    def partial(self, result: Any) -> None:
        self.notice(
            "Epoch {epoch}: loss {loss:.4f}, dev QWK {qwk:.3f}, dev MSE {mse:.4f}".format(**result)
        )

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr)


@contextmanager
def _reporting() -> Iterator[Job]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bars:
        yield _Reporter(bars)


def _read(file: Path, *choices: str | None) -> "Preview":
    from aesdesk.actions.batch import Choices, preview_file

    return preview_file(file, Choices(*choices))


def _source_text(source: Path | None) -> str:
    from aesdesk.intake.preview import read_source

    return read_source(source) if source else ""


def _agreement_line(name: str, agreement: "Agreement") -> str:
    return (
        f"{name}: {agreement.in_words()}. QWK {agreement.qwk:.3f} "
        f"({agreement.qwk_low:.2f} to {agreement.qwk_high:.2f}), MSE {agreement.mse:.4f}, "
        f"exact {agreement.exact}, adjacent {agreement.adjacent}, SMD {agreement.smd:+.2f}"
    )


def _print_groups(groups: "dict[str, Agreement]") -> None:
    from trainer.marks.agreement import group_verdict

    for name, agreement in groups.items():
        print(f"  {_agreement_line(name, agreement)}. {group_verdict(agreement)}")


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    version: Annotated[bool, _option("Print the version.", "--version")] = False,
) -> None:
    """Grade essays and summaries offline. With no command, opens the window."""
    if version:
        print(f"aesdesk {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from aesdesk.gui.launch import launch

        raise typer.Exit(launch())


@app.command()
def preview(
    file: File,
    as_json: AsJson = False,
    text_column: Column = None,
    id_column: Column = None,
    name_column: Column = None,
    sheet: SheetName = None,
) -> None:
    """Show what an import would take."""
    found = _read(file, text_column, id_column, name_column, sheet)
    if as_json:
        submissions = [{"id": e.shown_id, "name": e.name, "text": e.text} for e in found.entries]
        json.dump(
            {"submissions": submissions, "skipped": list(map(asdict, found.skipped))}, sys.stdout
        )
        print()
        return
    for entry in found.entries:
        line = (
            f"{entry.shown_id:<12} {entry.name:<24} "
            f"{' '.join(entry.text[:60].split()) or '(blank)'}"
        )
        print("".join(character if character.isprintable() else " " for character in line))
    for skipped in found.skipped:
        print(f"Skipped {skipped.where}: {skipped.reason}")
    print(f"{len(found.entries)} submissions, {len(found.skipped)} skipped.")


@app.command()
def score(
    file: File,
    out: Annotated[Path, _option("The .xlsx or .csv file to write.")],
    scorer: Annotated[
        str | None,
        _option(
            "essay, summary, or a scorer's folder or file. By default essay, or summary with "
            "--source."
        ),
    ] = None,
    source: Source = None,
    prompt: Annotated[str, _option("The task that was set.")] = "",
    raw: Annotated[bool, _option("Leave the scores unrounded.", "--raw")] = False,
    text_column: Column = None,
    id_column: Column = None,
    name_column: Column = None,
    sheet: SheetName = None,
    device: Device = "auto",
) -> None:
    """Suggest scores for the work in a file."""
    from aesdesk.actions.batch import score_file, scorer_folder

    found = _read(file, text_column, id_column, name_column, sheet)
    if out.exists() and out.samefile(file):
        raise UserError("--out names the file that is being scored. Choose another name.")
    with scorer_folder(scorer or ("summary" if source else "essay")) as folder, _reporting() as job:
        score_file(found, folder, out, prompt, _source_text(source), raw, device, job)
        for skipped in found.skipped:
            job.notice(f"Skipped {skipped.where}: {skipped.reason}")
        job.notice(f"Wrote {len(found.entries)} rows to {out}.")


@app.command()
def train(
    file: File,
    marks: Marks,
    out: Annotated[Path, _option("A new folder for the scorer.")],
    method: Annotated[
        str,
        _option(
            "quick (the default), recommended, r2bert, regression, ranking, summary-head or "
            "summary-plain."
        ),
    ] = "quick",
    ends: Annotated[
        tuple[float, float] | None, _option("The lowest and highest mark.", "--range")
    ] = None,
    step: Annotated[float | None, _option("The step between marks, such as 0.5.")] = None,
    source: Source = None,
    group: Group = None,
    base: Annotated[
        str | None, _option("Fine-tuning: an encoder's hub name or folder, or built-in.")
    ] = None,
    epochs: Annotated[int | None, _option("Fine-tuning: the number of epochs.")] = None,
    rate: Annotated[float | None, _option("Fine-tuning: the learning rate.")] = None,
    batch: Annotated[int | None, _option("Fine-tuning: texts in a batch.")] = None,
    part: Annotated[
        str, _option("Fine-tuning: read the whole text, or only its first or last window.")
    ] = "whole",
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="The seed of all chance.")] = 0,
    text_column: Column = None,
    id_column: Column = None,
    name_column: Column = None,
    sheet: SheetName = None,
    device: Device = "auto",
) -> None:
    """Teach a scorer from a spreadsheet of marked work."""
    from aesdesk.actions.batch import train_on_file
    from trainer.marks.agreement import advise
    from trainer.tuning.recipes import RECIPES

    if method != "quick" and method not in RECIPES:
        raise UserError(f"There is no method {method}. Choose one of: quick, {', '.join(RECIPES)}.")
    given: dict[str, Any] = {"base": base, "epochs": epochs, "rate": rate, "batch": batch}
    given = {
        name: "" if value == "built-in" else value
        for name, value in given.items()
        if value is not None
    }
    if recipe := RECIPES.get(method):
        recipe = replace(recipe, style=replace(recipe.style, part=part), **given)
    elif given or part != "whole":
        raise UserError(
            f"--{next(iter(given), 'part')} is for fine-tuning. Add a --method, or leave it out."
        )
    found = _read(file, text_column, id_column, name_column, sheet)
    with _reporting() as job:
        taught = train_on_file(
            found, marks, ends, step, _source_text(source), group, recipe, seed, out, device, job
        )
    print(f"Saved the scorer in {out}. On texts that it did not learn from:")
    for result in taught.results:
        print(_agreement_line(f"{result.criterion} ({result.scale})", result.scorer))
        if result.word_count:
            print(f"  Word count alone: QWK {result.word_count.qwk:.3f}")
        _print_groups(result.groups)
    print(advise(taught.results).words)


@app.command()
def evaluate(
    file: File,
    scorer: Annotated[str, _option("essay, summary, or a scorer's folder or file.")],
    marks: Marks,
    as_json: AsJson = False,
    source: Source = None,
    group: Group = None,
    text_column: Column = None,
    id_column: Column = None,
    name_column: Column = None,
    sheet: SheetName = None,
    device: Device = "auto",
) -> None:
    """Measure how well a scorer agrees with the marks in a spreadsheet."""
    from aesdesk.actions.batch import evaluate_file, scorer_folder

    found = _read(file, text_column, id_column, name_column, sheet)
    with scorer_folder(scorer) as folder, _reporting() as job:
        agreements = evaluate_file(found, folder, marks, _source_text(source), group, device, job)
    if as_json:
        print(json.dumps({"criteria": {n: _as_json(*each) for n, each in agreements.items()}}))
        return
    for name, (overall, groups) in agreements.items():
        print(_agreement_line(name, overall))
        _print_groups(groups)


def _as_json(overall: "Agreement", groups: "dict[str, Agreement]") -> dict[str, Any]:
    from trainer.marks.agreement import SMALL_GROUP, concerns

    figures: dict[str, Any] = {k: None if math.isnan(n) else n for k, n in asdict(overall).items()}
    if groups:
        figures["groups"] = {
            name: _as_json(each, {})
            | {"small": each.count < SMALL_GROUP, "concerns": concerns(each)}
            for name, each in groups.items()
        }
    return figures


def main() -> None:
    for name in ("stdout", "stderr"):  # a Windows program with no console has neither
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    multiprocessing.freeze_support()
    try:
        app(prog_name="aesdesk")
    except UserError as error:
        sys.exit(str(error))
    except Exception as error:
        sys.exit(describe_unexpected(error))
