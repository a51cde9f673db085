import json
import sys
from dataclasses import asdict

from aesdesk.cli.options import (
    AsJson,
    Column,
    Encoding,
    File,
    SheetName,
    one_line,
    read_file,
)


def preview(
    file: File,
    as_json: AsJson = False,
    text_column: Column = None,
    id_column: Column = None,
    name_column: Column = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
) -> None:
    """Show what an import would take."""
    found = read_file(file, text_column, id_column, name_column, sheet, encoding)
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
        print(one_line(line))
    for skipped in found.skipped:
        print(one_line(f"Skipped {skipped.where}: {skipped.reason}"))
    print(f"{len(found.entries)} submissions, {len(found.skipped)} skipped.")
