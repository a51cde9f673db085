import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from aesdesk.actions import exporting, handing_back, marking
from aesdesk.grading.entries import Entry
from aesdesk.grading.records import Status
from aesdesk.intake.markup import is_html, tidy
from aesdesk.intake.preview import read_preview
from aesdesk.reports import cells
from tests.aesdesk.intake import builders as build
from tests.helpers import bring_in, entries_of, give_mark, read_csv, sample_texts, score
from trainer.errors import UserError
from trainer.job import Job

AWKWARD = (
    st.lists(
        st.one_of(
            st.text(max_size=8),
            st.sampled_from(
                [
                    "=",
                    "+1",
                    "@",
                    "'",
                    '"',
                    ",",
                    ";",
                    "\t",
                    "\n",
                    "\x0b",
                    "_x000B_",
                    "😀",
                    "N/A",
                    "007",
                ]
            ),
        ),
        min_size=1,
    )
    .map(lambda pieces: tidy("".join(pieces)))
    .filter(lambda text: text != "-" and not is_html(text))
)


@given(st.lists(AWKWARD, min_size=1, max_size=5), st.sampled_from(["csv", "xlsx"]))
def test_any_table_of_awkward_text_survives_export_and_import(tmp_path, texts, kind):
    path, header = tmp_path / f"table.{kind}", ["ID", "Name", "Text"]
    rows = [[f"00{at}", f"Pupil {at}", text] for at, text in enumerate(texts)]
    if kind == "csv":
        cells.write_csv(path, header, rows)
    else:
        cells.write_table((workbook := Workbook()).active, header, rows)
        workbook.save(path)
    assert [[e.shown_id, e.name, e.text] for e in read_preview([path]).entries] == rows


def test_the_workbook_keeps_text_as_text_and_loses_nothing(workspace, tmp_path):
    long = "😀 word " * 9000 + "end"
    entries = entries_of(["=) fine\x0b", long])
    entries[0].name = "=1+1"
    book = workspace.gradebook(bring_in(workspace, entries).assignment_id)
    exporting.export_grades(workspace, book, tmp_path / "out.xlsx", Job())
    sheet = load_workbook(tmp_path / "out.xlsx")["Texts"]
    assert [(cell.value, cell.data_type) for cell in (sheet["A2"], sheet["B2"], sheet["D2"])] == [
        ("0001", "s"), ("=1+1", "s"), ("=) fine_x000B_", "s"),
    ]  # fmt: skip
    assert "".join(cell.value for cell in sheet[3][3:]) == long
    assert sheet["E1"].value == "Text (continued)" and sheet.freeze_panes and sheet.auto_filter.ref
    exporting.export_grades(workspace, book, tmp_path / "out.csv", Job())
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert read_csv(tmp_path / "out.csv")[0]["Name"] == "'=1+1"


def test_missing_excused_unmarked_and_zero_stay_apart_and_no_suggestion_passes_as_a_mark(
    workspace, tmp_path
):
    assignment_id = bring_in(
        workspace, entries_of([*sample_texts()[1:4], "", "", "", ""])
    ).assignment_id
    book = score(workspace, assignment_id)
    give_mark(workspace, assignment_id, 0, 0)
    marking.accept(workspace, book, [book.submissions[1]])
    marking.set_absence(workspace, book.submissions[3], Status.MISSING)
    marking.set_absence(workspace, book.submissions[4], Status.EXCUSED)
    give_mark(workspace, assignment_id, 6, 8)
    exporting.export_grades(
        workspace, workspace.gradebook(assignment_id), tmp_path / "out.csv", Job()
    )
    rows = read_csv(tmp_path / "out.csv")
    assert [(row["Status"], row["Teacher's mark"], row["How marked"]) for row in rows] == [
        ("Approved", "0", "typed"),
        ("Approved", rows[1]["Suggestion"], "accepted suggestion"),
        ("Suggested", "", ""),
        ("Missing", "", ""),
        ("Excused", "", ""),
        ("Not handed in", "", ""),
        ("Approved", "8", "typed"),
    ]


def test_a_locked_file_survives(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    (path := tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(os, "replace", locked)  # as Windows does while Excel has the file open
    with pytest.raises(UserError, match="close it"):
        cells.write_csv(path, ["a"], [])
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.fixture
def book(workspace):
    """Noa has 7 of 10 and a comment, Jo is unmarked, Kit is excused, and Lu has 5."""
    names = ("Noa Peña", "Jo Ng", "Kit Obi", "Lu Wen")
    entries = [
        Entry("", name, str(101 + at), other_ids=(name[:2].lower(),), text="Text")
        for at, name in enumerate(names)
    ]
    assignment_id = bring_in(workspace, entries).assignment_id
    rows = workspace.gradebook(assignment_id).submissions
    give_mark(workspace, assignment_id, 0, 7)
    give_mark(workspace, assignment_id, 3, 5)
    marking.set_comment(workspace, rows[0], 'Good, "clear" work')
    marking.set_absence(workspace, rows[2], Status.EXCUSED)
    return workspace.gradebook(assignment_id)


def filled(book, path, data):
    path.write_bytes(data)
    file = handing_back.open_platform_file(path)
    columns = file.guess_grade_column(book.assignment.title), file.guess_feedback_column()
    plan = handing_back.plan_filling(book, file, *columns)
    handing_back.write_filled(file, plan, target := path.with_stem("filled"))
    assert path.read_bytes() == data
    return plan, target


PLATFORMS = {
    "moodle": (
        "utf-8-sig",
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
        'Participant 71,"Noa Peña",Sent,{},20.00,"Monday, 9 February",{}\n\n'
        'Participant 72,Jo Ng,Sent,12.00,20.00,-,"Keep\r\nthis"\n'
        "Participant 79,Has Left,Sent,,20.00,-,",
        ("", "See me"),
        ("14", '"See me\n\nGood, ""clear"" work"'),
    ),
    "canvas": (
        "cp1252",
        "Student;ID;SIS User ID;Quiz (1);Essay 1 (2);Current Score\r\n    Points "
        "Possible;;;5,00;15,00;(read only)\r\n"
        "Peña, Noa;101;a;4,00;{};80\r\nNg, Jo;102;b;;3,00;80\r\nObi, Kit;103;c;;{};\r\nLeft, "
        "Has;109;d;;;\r\n",
        ("", ""),
        ("10,5", "EX"),
    ),
    "blackboard": (
        "utf-16",
        '"Last Name"\t"First Name"\t"Username"\t"Essay 1 [Total Pts: 10 Score] |4095"\n'
        '"Peña"\t"Noa"\t"no"\t"{}"\n"Ng"\t"Jo"\t"jo"\t"3"\n"Left"\t"Has"\t"hl"\t""\n',
        ("Needs Grading",),
        ("7",),
    ),
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_filled_platform_file_differs_in_the_intended_cells_alone(book, tmp_path, platform):
    encoding, template, before, after = PLATFORMS[platform]
    plan, target = filled(
        book, tmp_path / "download.csv", template.format(*before).encode(encoding)
    )
    assert target.read_bytes() == template.format(*after).encode(encoding)
    assert "Lu Wen (104)" in plan.not_in_file and "Left" in plan.not_in_class[0]
    assert plan.not_approved == ["Jo Ng (102)"]


def test_any_workbook_with_ids_gains_a_column(book, tmp_path):
    rows = [
        ["Term 1"],
        ["ID", "Name", "House"],
        ["0101", "Noa Peña", "=A1"],
        ["0102", "Jo Ng", "Red"],
    ]
    _, target = filled(book, tmp_path / "list.xlsx", build.xlsx(List=rows))
    sheet = load_workbook(target)["List"]
    assert list(sheet.values)[1:] == [
        ("ID", "Name", "House", "Essay 1"),
        (101, "Noa Peña", "=A1", 7),
        (102, "Jo Ng", "Red", None),
    ]
    assert sheet["A3"].number_format == "0000"


def test_a_column_of_grades_keeps_the_rosters_order(book):
    assert handing_back.grade_column(book) == "7\n\n\n5\n"
