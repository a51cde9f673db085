from pathlib import Path
from typing import Annotated

from aesdesk.cli.options import (
    Column,
    Device,
    Encoding,
    File,
    Points,
    SheetName,
    Source,
    option,
    read_file,
    source_text,
)
from aesdesk.cli.progress import reporting
from trainer.errors import UserError


def score(
    file: File,
    out: Annotated[Path, option("The .xlsx or .csv file to write.")],
    scorer: Annotated[
        str | None,
        option(
            "essay, summary, or a scorer's folder or file. By default essay, or summary with "
            "--source."
        ),
    ] = None,
    source: Source = None,
    points: Points = None,
    prompt: Annotated[str, option("The task that was set.")] = "",
    raw: Annotated[bool, option("Leave the scores unrounded.", "--raw")] = False,
    text_column: Column = None,
    id_column: Column = None,
    name_column: Column = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    device: Device = "auto",
) -> None:
    """Suggest scores for the work in a file."""
    from aesdesk.actions.batch.scorers import scorer_folder
    from aesdesk.actions.batch.scoring import score_file

    found = read_file(file, text_column, id_column, name_column, sheet, encoding)
    if out.exists() and out.samefile(file):
        raise UserError("--out names the file that is being scored. Choose another name.")
    with scorer_folder(scorer or ("summary" if source else "essay")) as folder, reporting() as job:
        score_file(found, folder, out, prompt, source_text(source), raw, device, job, points)
        for skipped in found.skipped:
            job.notice(f"Skipped {skipped.where}: {skipped.reason}")
        job.notice(f"Wrote {len(found.entries)} rows to {out}.")
