import zipfile

import pytest
from openpyxl import Workbook

from aesdesk.grading.rubric import single_mark
from aesdesk.grading.rubric_table import rubric_from
from aesdesk.intake import rubric_tables
from trainer.errors import UserError
from trainer.job import Job
from trainer.marks.scales import Scale

TABLE = [
    ["Criterion", "Level 3 (5–6)", "Level 2 (3-4)", "Level 1 (0 to 2)", "Comments"],
    ["Ideas ×2", "Rich, with 3 examples", "Some", "Few", ""],
    ["Overall", "Fluent", "Clear", "Unclear", ""],
]


def read(*tables):
    return rubric_from(tables, single_mark(Scale(0, 20))).criteria


def nested(table, line, cell):
    return "".join(line.format("".join(map(cell.format, row))) for row in table)


@pytest.mark.parametrize("way", ["tabs", "html", "xlsx", "docx", "on its side"])
def test_one_rubric_however_it_arrives(way, tmp_path):
    path, table = tmp_path / "rubric", [["Our rubric"], *TABLE]
    if way == "xlsx":
        workbook = Workbook()
        for row in table:
            workbook.active.append(row)
        workbook.save(path)
    elif way == "docx":
        rows = nested(table, "<tr>{}</tr>", "<tc><p><r><t>{}</t></r></p></tc>")
        word = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("[Content_Types].xml", "")
            archive.writestr("word/document.xml", f'<body xmlns="{word}"><tbl>{rows}</tbl></body>')
    if path.exists():
        tables = rubric_tables.in_file(path, Job())
    elif way == "html":
        rows = nested(table, "<tr>{}</tr>", "<td><p>{}</p></td>")
        tables = rubric_tables.in_clipboard(f"<table>{rows}</table>", "")
    else:
        rows = table if way == "tabs" else zip(*TABLE, strict=True)
        tables = rubric_tables.in_clipboard("", "\r\n".join(map("\t".join, rows)))
    ideas, overall = read(*tables)
    assert (ideas.name, ideas.weight, ideas.scale, overall.key) == (
        "Ideas",
        2,
        Scale(0, 6),
        "overall",
    )
    assert ideas.levels == (
        (0, "Level 1: Few"),
        (3, "Level 2: Some"),
        (5, "Level 3: Rich, with 3 examples"),
    )


@pytest.mark.parametrize(
    ("heading", "level"),
    [
        ("Good (4)", "Good: Rich"),
        ("4 – Very good", "Very good: Rich"),
        ("Secure\n4 marks", "Secure: Rich"),
        ("Level 4: Secure", "Secure: Rich"),
        ("4 (Good)", "Good: Rich"),
        ("Grade A [4-5 pts]", "Grade A: Rich"),
        ("Level 4", "Rich"),
        ("4 points", "Rich"),
    ],
)
def test_a_level_keeps_its_name(heading, level):
    (criterion,) = read([["", heading, "Weak (1)"], ["Ideas", "Rich", "Thin"]])
    assert criterion.levels == ((1, "Weak: Thin"), (4, level))


def test_marks_come_from_the_cells_or_the_names_or_are_asked_for():
    (own,) = read([["", "Good", "Fair"], ["Ideas", "Rich (7,5 marks)", "2 points: Thin"]])
    assert own.levels == ((2, "Fair: Thin"), (7.5, "Good: Rich")) and own.scale.step == 0.5
    (counted,) = read([["", "Excellent", "Fair", "Poor"], ["1. Ideas", "a", "b", "c"]])
    assert counted.levels == ((1, "Poor: c"), (2, "Fair: b"), (3, "Excellent: a"))
    for table in (
        [["", "Red", "Blue"], ["Ideas", "a", "b"]],
        [["Just words"]],
        [["", "Score"], ["a", "b"]],
        [],
    ):
        with pytest.raises(UserError, match="heading"):
            read(table)
