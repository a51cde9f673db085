"""A file as the command line takes it: with no window to ask in, a doubt is a refusal."""

from dataclasses import dataclass
from pathlib import Path

from aesdesk.intake.preview import Preview, read_preview, with_columns
from trainer.errors import UserError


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
