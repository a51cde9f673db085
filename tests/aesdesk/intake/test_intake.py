import csv
import io
import random
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesdesk.intake import limits
from aesdesk.intake.preview import read_preview
from tests.aesdesk.intake import builders as build
from trainer.errors import UserError

HEADER = ["Student ID", "Name", "Essay"]
ROWS = [
    [
        "00417",
        "Noa Peña",
        "Uniforms save time; nobody’s late choosing clothes.\n\nThey cost “less”, too, over "
        "a year.",
    ],
    ["00418", "Jo Ødegaard", 'My aunt said "wear what you like", and I agree with her, mostly.'],
    ["00419", "Kit Obi", "A trial would settle it, and then we could all stop arguing about ties."],
]
TEXTS = [row[2] for row in ROWS]


def text_file(rows, encoding="utf-8", **options):
    csv.writer(text := io.StringIO(newline=""), **options).writerows(rows)
    return text.getvalue().encode(encoding)


def taken(preview):
    return [[entry.shown_id, entry.name, entry.text] for entry in preview.entries]


TABLE = [HEADER, *ROWS]
TITLED = [
    ["Year 9 essays"],
    ["Class:", "9C"],
    [],
    HEADER,
    ROWS[0],
    ["", "", ""],
    *ROWS[1:],
    ["Total", "", ""],
]
SAME_TABLE = {
    "plain.csv": text_file(TABLE),
    "bom.csv": text_file(TABLE, "utf-8-sig"),
    "windows.csv": text_file(TABLE, "cp1252", delimiter=";"),
    "declared.csv": b"sep=;\r\n" + text_file(TABLE, delimiter=";"),
    "bars.txt": text_file(TABLE, delimiter="|"),
    "old mac.csv": text_file(TABLE, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "tabs.xls": text_file(TABLE, "utf-16", delimiter="\t"),
    "titled.csv": text_file(TITLED),
    "fenced.csv": b"```csv\n" + text_file(TABLE) + b"```\n",
    "no header.txt": text_file(ROWS, delimiter="\t"),
    "asked.csv": text_file([["Student ID", "Who are you?", "Essay"], *ROWS]),
    "no header.csv": text_file(ROWS),
    "header again.csv": text_file([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "shouted.csv": text_file([[" STUDENT_ID", "pupil\nname ", "ESSAY:"], *ROWS]),
    "foreign.csv": text_file([["Tunnus", "Nimi", "Kirjoitelma"], *ROWS]),
    "reordered.csv": text_file(row[::-1] for row in TABLE),
    "two names.csv": text_file(
        [["ID", "Surname", "First name", "Essay"], *([i, *n.split()[::-1], t] for i, n, t in ROWS)]
    ),
    "two header rows.csv": text_file(
        [
            ["ID", "Pupil", "", "Essay"],
            ["", "First name", "Last name", ""],
            *([i, *n.split(), t] for i, n, t in ROWS),
        ]
    ),
    "with prompt.csv": text_file(
        [
            [*HEADER, "Task", "Feedback"],
            *([*row, "Argue well " * 40, f"{row[1]} see me " * 30] for row in ROWS),
        ]
    ),
    "html.csv": text_file(
        [
            HEADER,
            *(
                [i, n, "<p>" + t.replace("\n\n", "</p> <p>").replace('"', "&quot;") + "</p>"]
                for i, n, t in ROWS
            ),
        ]
    ),
    "book.xlsx": build.xlsx(Notes=[["Read me"], ["Due Friday"]], Work=TITLED),
    "misnamed.csv": build.xlsx(Work=TABLE),
    "returns.xlsx": build.xlsx(
        Work=[[cell.replace("\n", "_x000D_\n") for cell in row] for row in TABLE]
    ),
    "old.xls": build.xls(TITLED),
    "libre.ods": build.ods(TITLED, hidden_rows=[HEADER, ["1", "Old Pupil", TEXTS[0]]]),
    "strict.xlsx": build.strict(build.xlsx(Work=TABLE)),
    "web page.xls": (
        '<html><table><tr><td colspan="3">Year 9</td></tr>'
        + "".join(f"<tr><td>{'<td>'.join(row)}" for row in TABLE).replace("\n", "<br>")
        + "</table></html>"
    ).encode(),
    "zipped.zip": build.zipped({"Form.csv": text_file(TABLE), "__MACOSX/._Form.csv": "x"}),
    "guarded ids.csv": text_file([HEADER, *(["'" + i, n, t] for i, n, t in ROWS)]),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_one_table_however_it_was_saved(read, name):
    assert taken(read(name, SAME_TABLE[name])) == ROWS


def test_a_wrong_declared_size_loses_no_rows(read):
    with zipfile.ZipFile(io.BytesIO(build.xlsx(Work=TABLE))) as archive:
        members = {
            name: archive.read(name).replace(b'ref="A1:C4"', b'ref="A1"')
            for name in archive.namelist()
        }
    assert taken(read("small.xlsx", build.zipped(members))) == ROWS


def test_every_row_is_taken_or_listed(read):
    data = text_file(
        [
            *TABLE,
            ["00420", "Lu Wen", ""],
            ["00417", "Other Person", "Hello there"],
            ["00421", "Al Long", "x" * 200_001],
        ]
    )
    preview = read("rows.csv", data + b"00422,Bo Split,One, two, three\r\n")
    assert taken(preview) == [*ROWS, ["00420", "Lu Wen", ""]]
    reasons = {each.where: each.reason for each in preview.skipped}
    assert (
        "same id" in reasons["Row 6"]
        and "limit" in reasons["Row 7"]
        and "more cells" in reasons["Row 8"]
    )


def test_two_pupils_with_one_name_and_no_id_stay_apart(read):
    preview = read("names.csv", text_file([HEADER[1:], *(["Kit Obi", text] for text in TEXTS)]))
    assert [entry.text for entry in preview.entries] == TEXTS


@pytest.mark.parametrize("last", ["Try it", 'She said "no"', 'It ends in a mark"'])
def test_an_unclosed_quotation_mark_never_merges_pupils(read, last):
    with pytest.raises(UserError, match=r"line 2.*quotation"):
        read("open.csv", f'ID,Name,Essay\n1,Noa,"Open\n2,Jo,Fine\n3,Kit,{last}\n'.encode())


def test_a_tab_file_with_a_line_a_row_survives_an_unclosed_quotation_mark(read):
    data = 'essay_id\tessay_set\tessay\n1\t1\t"Open café\n2\t1\t"Closed, ""yes"""\n'.encode(
        "cp1252"
    )
    assert taken(read("set.tsv", data)) == [["1", "", '"Open café'], ["2", "", 'Closed, "yes"']]


@pytest.mark.parametrize(
    "times",
    [
        ("2/16/2026 9:00:00", "2/9/2026 10:00:00"),
        ("16/02/2026 09:00", "09/02/2026 10:00"),
        ("2026-02-16 09:00", "2026-02-09 10:00"),
    ],
)
def test_the_latest_response_to_a_form_counts(read, times):
    header = ["Timestamp", "Email Address", "What is your name?", "Are uniforms fair?"]
    rows = [
        [time, "noa@example.org", "Noa Peña", text]
        for time, text in zip(times, TEXTS, strict=False)
    ]
    (entry,) = read("form.csv", text_file([header, *rows])).entries
    assert (entry.shown_id, entry.name, entry.text, entry.earlier) == (
        "noa@example.org",
        "Noa Peña",
        TEXTS[0],
        [TEXTS[1]],
    )


def test_an_anonymous_microsoft_form(read):
    header = ["ID", "Start time", "Completion time", "Email", "Name", "Your full name", "Argue"]
    rows = [
        [str(at), "2/9/26 9:00", "2/9/26 9:30", "anonymous", "", n, t]
        for at, (_, n, t) in enumerate(ROWS)
    ]
    assert taken(read("form.xlsx", build.xlsx(Form=[header, *rows]))) == [
        ["", n, t] for _, n, t in ROWS
    ]


def test_a_translated_blind_moodle_worksheet(read):
    header = [
        "Tunniste",
        "Tila",
        "Arvosana",
        "Maksimi",
        "Muokattu",
        "Verkkoteksti",
        "Arvioitu",
        "Palaute",
    ]
    texts = [TEXTS[0].replace("\n\n", "   "), "'=) " + TEXTS[2], "-"]
    rows = [
        [
            f"Osallistuja {71 + at}",
            "Palautettu",
            "",
            "20,00",
            "maanantai, 9. helmikuuta 2026, 8:52",
            text,
            "-",
            "",
        ]
        for at, text in enumerate(texts)
    ]
    assert taken(read("moodle.csv", text_file([header, *rows]))) == [
        ["71", "", TEXTS[0]],
        ["72", "", "=) " + TEXTS[2]],
        ["73", "", ""],
    ]


def test_a_moodle_quiz_takes_the_response_and_not_the_longer_question(read):
    header = ["Last name", "First name", "Question 1", "Response 1"]
    rows = [[*n.split()[::-1], f"Version {i}. " + "Discuss this. " * 50, t] for i, n, t in ROWS]
    assert taken(read("quiz.csv", text_file([header, *rows]))) == [["", n, t] for _, n, t in ROWS]


def test_a_canvas_quiz_counts_the_highest_attempt(read):
    header = ["name", "id", "sis_id", "attempt", "5: Read.\nThen argue.", "10.0", "10.0"]
    rows = [
        ["Noa Peña", "101", "00417", attempt, text, "0", "0"]
        for attempt, text in zip("21", TEXTS, strict=False)
    ]
    assert taken(read("quiz.csv", text_file([header, *rows]))) == [["101", "Noa Peña", TEXTS[0]]]


def test_two_essay_questions_are_a_doubt(read):
    rows = [["Name", "Why?", "Why not?"], *([name, text * 2, text * 3] for _, name, text in ROWS)]
    assert "“Why?” (B) and “Why not?” (C)" in read("two.csv", text_file(rows)).doubt


def test_a_gradebook_is_a_roster(read):
    rows = [
        ["Student", "ID", "SIS User ID", "Section", "Essay (45)"],
        ["    Points Possible", "", "", "", "20"],
        ["Peña, Noa", "101", "00417", "9C", "EX"],
    ]
    preview = read("grades.csv", text_file(rows))
    assert preview.is_roster and taken(preview) == [["101", "Peña, Noa", ""]]
    assert preview.entries[0].other_ids == ("00417",)


DOCUMENTS = {
    "a.docx": build.docx(
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>First, "
        "</w:t></w:r><w:del><w:r><w:delText>not </w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>kept.</w:t></w:r></w:ins></w:p>"
        f"<w:tbl><w:tr><w:tc>{build.paragraphs('Second, too.')}</w:tc></w:tr></w:tbl>"
    ),
    "a.odt": build.open_document(
        "text",
        "<text:tracked-changes><text:p>Gone</text:p></text:tracked-changes><text:p>First,<text:s/><text:span>kept.</text:span>"
        "<office:annotation><text:p>Remark</text:p></office:annotation></text:p><text:p>Second, too.</text:p>",
    ),
    "a.html": b"<html><title>T</title><style>p {}</style><p>First,\n<b>kept</b>.</p><p>Second,&nbsp;too.</p>",
    "a.txt": b"First, kept.\r\n\r\nSecond, too.\r\n",
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_documents(read, name):
    assert taken(read("Noa_Peña" + name[1:], DOCUMENTS[name])) == [
        ["", "Noa Peña", "First, kept.\n\nSecond, too."]
    ]


@pytest.mark.parametrize(
    "essay",
    [
        "My title\n\tOne, and two.\n\tThree, and four.",
        "First, we wake, then we eat, we walk, and, last, we sleep.",
        "Name:\tNoa\n\nOne; two.\n\nThree; four.",
    ],
)
def test_prose_in_a_txt_file_is_one_essay_and_no_table(read, essay):
    assert taken(read("Noa.txt", essay.encode())) == [["", "Noa", essay]]


@pytest.mark.parametrize("spacing", [1, 2])
def test_a_pdfs_lines_are_rejoined_into_paragraphs(read, spacing):
    first = [
        "Uniforms save time in the morning, since there is",
        "nothing to choose and nobody to impress at school.",
    ]
    second = ["They are also cheaper than a wardrobe full of the", "latest brands."]
    lines = [part for line in [*first, "", *second] for part in [line, ""][:spacing]]
    assert read("a.pdf", build.pdf(lines)).entries[0].text == " ".join(first) + "\n\n" + " ".join(
        second
    )


def test_scans_and_locked_files_are_unreadable_not_blank(read):
    locked_word = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    members = {
        "Noa.txt": "Fine",
        "Jo.pdf": build.pdf([]),
        "Kit.pdf": build.pdf(["Hi"], "secret"),
        "Lu.docx": locked_word,
        "Al.docx": b"PK\x03\x04 cut",
        "Bo.png": b"\x89PNG",
    }
    preview = read("class.zip", build.zipped(members))
    assert taken(preview) == [["", "Noa", "Fine"]]
    assert [each.reason.split(":")[0] for each in preview.skipped] == ["Unreadable"] * 5


ESSAY = build.docx(build.paragraphs(TEXTS[0]))
ARCHIVES = {
    "moodle": (
        {
            "Noa Peña_71_assignsubmission_file/my_essay.docx": ESSAY,
            "Jo Ø_72_assignsubmission_file_a_1.txt": "Flat",
            "Kit Obi_73_assignsubmission_onlinetext/onlinetext.html": "<p>Typed</p>",
            "__MACOSX/._a": "x",
        },
        [["71", "Noa Peña", TEXTS[0]], ["72", "Jo Ø", "Flat"], ["73", "Kit Obi", "Typed"]],
    ),
    "canvas": (
        {
            "penanoa_LATE_101_5_Essay 1.docx": ESSAY,
            "obikit_103_text.html": "<h1>Essay: Kit Obi</h1><div>Typed</div>",
            "wenlu_104_link.html": "<a>link</a>",
        },
        [["101", "penanoa", TEXTS[0]], ["103", "Kit Obi", "Typed"]],
    ),
    "blackboard": (
        {
            "My_Essay_npena_attempt_2026-02-16-09-00-00_v2.docx": ESSAY,
            "My_Essay_npena_attempt_2026-02-16-09-00-00.txt": "Name: Noa Peña (npena)",
            "My_Essay_npena_attempt_2026-02-09-09-00-00_v1.txt": "Draft",
        },
        [["npena", "Noa Peña", TEXTS[0]]],
    ),
    "a folder each": (
        {"Noa Peña/essay.docx": ESSAY, "Kit Obi/essay.txt": "Typed"},
        [["", "Noa Peña", TEXTS[0]], ["", "Kit Obi", "Typed"]],
    ),
}


@pytest.mark.parametrize("platform", ARCHIVES)
def test_platform_downloads_zipped_and_unpacked(read, tmp_path, platform):
    members, expected = ARCHIVES[platform]
    assert taken(read("download.zip", build.zipped(members))) == expected
    zipfile.ZipFile(tmp_path / "download.zip").extractall(tmp_path / "unpacked")
    assert sorted(taken(read_preview([tmp_path / "unpacked"]))) == sorted(expected)


def test_no_member_of_a_zip_is_written_anywhere(read, tmp_path):
    assert taken(read("a.zip", build.zipped({"../Noa.txt": "Text"}))) == [["", "Noa", "Text"]]
    assert not list(tmp_path.parent.glob("Noa.txt")) and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("limit", "name", "data"),
    [
        ("FILE_BYTES", "a.csv", text_file(TABLE)),
        ("ROWS", "a.csv", text_file(TABLE)),
        ("CELLS", "a.ods", build.ods(TABLE)),
        ("SHEET_XML_BYTES", "a.xlsx", build.xlsx(Work=TABLE)),
        ("DOCUMENT_XML_BYTES", "a.docx", ESSAY),
        ("ESSAY_CHARACTERS", "a.docx", ESSAY),
        ("FILES", "a.zip", build.zipped(ARCHIVES["canvas"][0])),
        ("ARCHIVE_BYTES", "a.zip", build.zipped(ARCHIVES["canvas"][0])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_is_enforced(read, monkeypatch, limit, name, data):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(UserError, match="limit"):
        read(name, data)


SEEDS = (
    SAME_TABLE
    | DOCUMENTS
    | {"a.pdf": build.pdf(["Some text"]), "a.zip": build.zipped(ARCHIVES["moodle"][0])}
)


def damaged(data, chance):
    if zipfile.is_zipfile(io.BytesIO(data)) and chance.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(list(members))
        return build.zipped(members | {name: damaged(members[name], chance)})
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        put = chance.choice(
            [b"", b'"', b"\n", b"\r", b",", b"\t", b"<", b"\0", b"9" * 9, chance.randbytes(2)]
        )
        data = data[:at] + put + data[at + chance.choice([0, 1, 5, 200]) :]
    return data


@settings(max_examples=300)
@given(st.sampled_from(sorted(SEEDS)), st.integers(0, 2**32))
def test_damaged_files_end_in_a_result_or_a_clear_refusal(read, name, seed):
    try:
        preview = read(name, damaged(SEEDS[name], random.Random(seed)))
    except UserError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert preview.entries or preview.skipped


@pytest.mark.parametrize("change", ["a total", "columns reversed"])
def test_moodles_number_is_never_taken_for_the_pupils_own_id(read, change):
    rows = [["Identifier", "Full name", "Online text", "Maximum Grade"]]
    rows += [[f"Participant {at}", name, text, "20"] for at, (_, name, text) in enumerate(ROWS, 71)]
    rows = [*rows, ["Total", "", "", "60"]] if change == "a total" else [row[::-1] for row in rows]
    entries = read("worksheet.csv", text_file(rows)).entries
    assert [(e.school_id, e.participant) for e in entries] == [("", "71"), ("", "72"), ("", "73")]


def test_an_id_saved_as_a_decimal_and_a_name_with_a_control_character(read):
    preview = read("a.csv", text_file([HEADER, ["417.0", "Noa\x1bPeña", TEXTS[0]]]))
    assert taken(preview) == [["417", "Noa Peña", TEXTS[0]]]
