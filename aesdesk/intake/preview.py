"""What an import would take from a file, a folder or a zip."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from aesdesk.grading import names
from aesdesk.grading.entries import Entry, Skipped
from aesdesk.grading.redrafts import question_in
from aesdesk.intake import delimited, documents, files, folders, limits
from aesdesk.intake.headings import role_of
from aesdesk.intake.rows import read_entries
from aesdesk.intake.sheets import read_sheets
from aesdesk.intake.table import Columns, Table, column_letter
from trainer.errors import UserError
from trainer.job import Job


@dataclass(frozen=True)
class Preview:
    origin: str
    entries: list[Entry]
    skipped: list[Skipped]
    # For a spreadsheet: all its tables, the one in use, and how its columns are taken.
    tables: list[Table] = field(default_factory=list)
    table: Table | None = None
    columns: Columns | None = None

    @property
    def is_roster(self) -> bool:
        return self.columns is not None and self.columns.text is None

    def need_table(self) -> Table:
        if self.table is None:
            raise UserError("Choose a spreadsheet with a column of texts and a column of marks.")
        return self.table

    @property
    def question(self) -> str:
        """What the pupils were asked, where the sheet says."""
        if not (self.table and self.columns and self.columns.text is not None):
            return ""
        return question_in(self.table.headings[self.columns.text])

    @property
    def warnings(self) -> list[str]:
        cut = [entry.where for entry in self.entries if entry.name.endswith("…")]
        if not cut:
            return []
        return [f"Names were cut to {names.LONGEST} characters: {', '.join(cut[:5])[:200]}."]

    @property
    def doubt(self) -> str:
        """What the file leaves open, if anything."""
        if not (self.table and self.columns and self.columns.text is not None):
            return ""
        rivals = sorted((self.columns.text, *self.columns.rival_texts))
        named = " and ".join(
            f"“{self.table.label(at)[:60]}” ({column_letter(at)})" for at in rivals
        )
        return f"Several columns hold long answers: {named}." if len(rivals) > 1 else ""


def read_preview(paths: Sequence[Path], job: Job | None = None) -> Preview:
    job, path = job or Job(), paths[0]
    try:
        if len(paths) > 1:
            members = [folders.file_member(each, each.name) for each in paths]
            return _of_members(f"{len(paths)} files", members, job)
        if path.is_dir():
            return _of_members(path.name, folders.folder_members(path), job)
        if path.is_file() and zipfile.is_zipfile(path):
            limits.check_size(path.stat().st_size, limits.ARCHIVE_BYTES, path.name)
            with files.parsing("zip"), zipfile.ZipFile(path) as archive:
                if files.zip_kind(archive) == "zip":
                    return _of_members(path.name, folders.zip_members(archive), job)
    except OSError as error:
        raise UserError(f"{error.filename} could not be opened ({error.strerror}).") from error

    data = files.read_bytes(path)
    kind = files.kind_of(data)
    if kind in ("docx", "odt", "pdf") or (kind == "text" and _is_one_essay(path, data)):
        return _of_members(path.name, [folders.file_member(path, path.name)], job)
    tables = [Table(sheet) for sheet in read_sheets(data, kind, job) if sheet.rows]
    tables = [table for table in tables if table.rows]
    if not tables:
        raise UserError(
            f"{path.name} is empty: it has no rows of work. Check it is the right file."
        )
    return with_columns(Preview(path.name, [], [], tables), max(tables, key=_promise))


def with_columns(preview: Preview, table: Table, columns: Columns | None = None) -> Preview:
    """The same spreadsheet, taken from another sheet or with corrected columns."""
    columns = columns or table.guess_columns()
    entries, skipped = read_entries(table, columns)
    for other in preview.tables:
        if other is not table:
            reason = "Another sheet. To import it as well, choose it as the sheet to read."
            skipped.append(Skipped(other.sheet.name, reason))
    return replace(preview, entries=entries, skipped=skipped, table=table, columns=columns)


def _promise(table: Table) -> tuple[bool, bool, bool, bool]:
    """Which sheet to start on: the first with pupils and their work."""
    columns = table.guess_columns()
    has_text = columns.text is not None
    named = bool(columns.names) or {columns.school_id, columns.email} != {None}
    headed = columns.text is not None and role_of(table.headings[columns.text]) == "text"
    return has_text and named and table.header_row is not None, headed, has_text, named


def _is_one_essay(path: Path, data: bytes) -> bool:
    suffix = path.suffix.lower()
    if suffix in documents.TEXT_SUFFIXES:
        return not delimited.find_separator(files.decode(data)[0])[1]
    return suffix in documents.HTML_SUFFIXES


def _of_members(origin: str, members: list[folders.Member], job: Job) -> Preview:
    entries, skipped = folders.read_members(members, job)
    if not entries:
        reason = f"{skipped[0].where}: {skipped[0].reason}" if skipped else "It holds no files."
        raise UserError(
            reason if len(members) == 1 else f"Nothing in {origin} can be imported. {reason}"
        )
    return Preview(origin, entries, skipped)


def read_source(path: Path) -> str:
    """The source text of a summary, from any kind of document."""
    name = path.name if path.suffix.lower() in documents.HTML_SUFFIXES else "source.txt"
    if not (text := documents.document_text(files.read_bytes(path), name)):
        raise UserError(f"{path.name} holds no text. Choose the file with the source text.")
    return text
