"""Taking pupils out of a database for good, and finding them in its backups.

Tables are found by asking the database, so one that is added later is covered as it stands.
"""

import json
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from aesdesk.grading.records import Pupil

_ERASED = "[erased]"
_OWNERS = {"pupil_id": "pupils", "submission_id": "submissions", "version_id": "versions"}
_FRAGMENT = 60  # characters: enough to tell one pupil's text from another's


@dataclass(frozen=True)
class Traces:
    """What gives erased pupils away. An id alone does not: importing again gives a new one."""

    pupils: Sequence[Pupil]
    fragments: frozenset[str]


def erase(connection: sqlite3.Connection, pupils: Sequence[Pupil], class_id: int | None) -> Traces:
    """Remove these pupils, and their class if it is given, with all that is or names theirs."""
    run = connection.execute
    before = _fragments(connection)
    connection.executemany("DELETE FROM pupils WHERE id = ?", [(pupil.id,) for pupil in pupils])
    if class_id:
        # An assignment stays if another class is set it, or has work in it.
        run(
            "DELETE FROM assignments WHERE id IN "
            "(SELECT assignment_id FROM assignment_classes WHERE class_id = :class) AND id NOT IN "
            "(SELECT assignment_id FROM assignment_classes WHERE class_id != :class "
            "UNION SELECT assignment_id FROM submissions)",
            {"class": class_id},
        )
        run("DELETE FROM classes WHERE id = ?", (class_id,))
    for table, columns in _tables(connection).items():
        # History has no foreign keys, so that deleting does not rewrite it. Erasing must.
        if owner := next((name for name in _OWNERS if name in columns), None):
            run(f"DELETE FROM [{table}] WHERE {owner} NOT IN (SELECT id FROM {_OWNERS[owner]})")
    used = " UNION ".join(
        f"SELECT rubric_id FROM [{table}] WHERE rubric_id IS NOT NULL"
        for table, columns in _tables(connection).items()
        if "rubric_id" in columns
    )
    run(f"DELETE FROM rubrics WHERE id NOT IN ({used})")
    _blot_out(connection, pupils)
    return Traces(pupils, before - _fragments(connection))


def _tables(connection: sqlite3.Connection) -> dict[str, list[str]]:
    tables: dict[str, list[str]] = {}
    for table, column in connection.execute(
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
        "WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
    ):
        tables.setdefault(table, []).append(column)
    return tables


def _fragments(connection: sqlite3.Connection) -> frozenset[str]:
    """The start and the middle of each text. A page of the file may end inside one of them."""
    query = (
        "SELECT substr(text, 1, :size), substr(text, length(text) / 2, :size) "
        "FROM versions WHERE length(text) >= :size / 3"
    )
    return frozenset(part for row in connection.execute(query, {"size": _FRAGMENT}) for part in row)


def _words(name: str) -> list[str]:
    return [word for word in re.split(r"[\s,_.-]+", name) if word]


def _pattern(names: list[str]) -> re.Pattern[str]:
    """Whole names as they stand in a title or a file's name, with the surname first or last."""
    forms = []
    # In a column of JSON, a letter with an accent is written as an escape.
    for name in dict.fromkeys([*names, *(json.dumps(name)[1:-1] for name in names)]):
        words = [re.escape(word) for word in _words(name)]
        for order in (words, words[-1:] + words[:-1], words[1:] + words[:1]):
            forms.append(r"[\s,_.-]*".join(order))
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(forms)})(?![^\W_])", re.IGNORECASE)


def _blot_out(connection: sqlite3.Connection, pupils: Sequence[Pupil]) -> None:
    """Take their names out of titles, file names, comments and the like.

    Other pupils' texts stay as they were written, and so does a name that one of them shares. A
    name of one word may be an ordinary word too, so it goes only from titles and file names.
    """
    staying = "|".join(
        "|".join(row) for row in connection.execute("SELECT name, email FROM pupils")
    )
    names = [
        name
        for pupil in pupils
        for name in (pupil.email, pupil.name)
        if any(map(str.isalpha, name)) and not _pattern([name]).search(staying)
    ]
    full_names = [name for name in names if len(_words(name)) > 1]
    for table, columns in _tables(connection).items():
        for column in columns:
            wanted = names if column in ("title", "origin") else full_names
            if wanted and table != "pupils" and (table, column) != ("versions", "text"):
                _replace(connection, table, column, _pattern(wanted))


def _replace(
    connection: sqlite3.Connection, table: str, column: str, pattern: re.Pattern[str]
) -> None:
    values = f"SELECT DISTINCT [{column}] FROM [{table}] WHERE typeof([{column}]) = 'text'"
    changes = [
        (pattern.sub(_ERASED, old), old)
        for (old,) in connection.execute(values)
        if pattern.search(old)
    ]
    # Where two rows would become equal and may not be, one is enough.
    connection.executemany(
        f"UPDATE OR REPLACE [{table}] SET [{column}] = ? WHERE [{column}] = ?", changes
    )


def holding(folder: Path, traces: Traces) -> list[Path]:
    """The files of a folder of backups that hold any of the traces, or cannot be ruled out."""
    return [path for path in sorted(folder.glob("*.sqlite"), reverse=True) if _holds(path, traces)]


def _holds(path: Path, traces: Traces) -> bool:
    try:
        with closing(sqlite3.connect(path)) as connection:
            rows = connection.execute("SELECT id, school_id FROM pupils").fetchall()
        content = path.read_bytes()
    except (sqlite3.Error, OSError):
        return True
    ids, school_ids = {row[0] for row in rows}, {row[1] for row in rows} - {""}
    if any(pupil.id in ids or pupil.school_id in school_ids for pupil in traces.pupils):
        return True
    names = [name for pupil in traces.pupils for name in (pupil.name, pupil.email) if name]
    return any(words.encode() in content for words in (*names, *traces.fragments))
