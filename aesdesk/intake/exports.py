"""aesdesk's own Excel export, which has the marks on one sheet and the texts on another."""

from collections import defaultdict
from dataclasses import replace

from aesdesk.intake.table import Table
from trainer.text.words import count_words

HOW_MARKED, ACCEPTED = "How marked", "accepted suggestion"
_SINGLE, _TOTAL, _CRITERION = "Teacher's mark", "Teacher's total", "Teacher's mark: "
_TOP = "Highest possible total"
Row = dict[str, str]


def with_marks(tables: list[Table]) -> list[Table]:
    """The same tables, with each text's class and marks beside it if they are such an export."""
    sheets = {table.sheet.name: table for table in tables}
    grades, texts = sheets.get("Grades"), sheets.get("Texts")
    if not (grades and _has(grades, HOW_MARKED) and texts and _has(texts, "Text")):
        return tables
    marks = [h for h in grades.headings if h in (_SINGLE, _TOTAL) or h.startswith(_CRITERION)]
    lines = sheets["Summary"].sheet.rows.values() if "Summary" in sheets else ()
    top = next((line[1] for line in lines if line[0] == _TOP and len(line) > 1), "")
    by_pupil = defaultdict(list)
    for row in _rows(grades).values():
        by_pupil[row["ID"], row["Name"]].append(row)

    added = ["Class", *marks, HOW_MARKED]
    rows = {texts.header_row or 0: ["ID", "Name", "Text", *added]}
    pieces = [at for at, heading in enumerate(texts.headings) if heading.startswith("Text")]
    for place, row in _rows(texts).items():
        text = "".join(texts.rows[place][at] for at in pieces)
        own = dict(_own_row(by_pupil[row["ID"], row["Name"]], text, added))
        for heading in (_SINGLE, _TOTAL):
            if top and own.get(heading):
                own[heading] += f"/{top}"
        rows[place] = [row["ID"], row["Name"], text, *(own.get(h, "") for h in added)]
    joined = Table(replace(texts.sheet, rows=rows))
    return [joined if table is texts else table for table in tables]


def criterion_columns(table: Table) -> list[int]:
    """Of a table that `with_marks` made; none for any other."""
    wanted = [h == _SINGLE or h.startswith(_CRITERION) for h in table.headings]
    return [at for at, is_one in enumerate(wanted) if is_one and HOW_MARKED in table.headings]


def criterion_name(heading: str) -> str:
    return heading.removeprefix(_CRITERION)


def was_accepted(table: Table, row: int) -> bool:
    """Whether any of the row's marks is a suggestion that the teacher only accepted."""
    headings = table.headings
    return HOW_MARKED in headings and ACCEPTED in table.rows[row][headings.index(HOW_MARKED)]


def _has(table: Table, heading: str) -> bool:
    return {"ID", "Name", heading} <= set(table.headings)


def _rows(table: Table) -> dict[int, Row]:
    return {at: dict(zip(table.headings, row, strict=True)) for at, row in table.rows.items()}


def _own_row(namesakes: list[Row], text: str, wanted: list[str]) -> Row:
    """Either sheet may have been sorted, so a row's place says nothing. In doubt, none is taken."""
    if len(namesakes) > 1:
        namesakes = [row for row in namesakes if row.get("Words") == str(count_words(text))]
    different = {tuple(row.get(heading) for heading in wanted) for row in namesakes}
    return namesakes[0] if len(different) == 1 else {}
