from textwrap import wrap

import pytest

from tests.aesdesk.intake import builders as build
from tests.aesdesk.intake.builders import printed, run

FIRST = (
    "Uniforms save time in the morning, since there is nothing to choose and nobody to impress "
    "at school. A well-known study of twelve schools found fewer arguments at home too."
)
SECOND = "They are also cheaper than a wardrobe full of the latest brands, which pupils outgrow."
ESSAY = f"{FIRST}\n\n{SECOND}"
ONE, TWO = wrap(FIRST, 58), wrap(SECOND, 58)
NARROW = [*wrap(FIRST, 30), "", *wrap(SECOND, 30)]
LAYOUTS = {
    "indents": [
        printed(
            [*wrap(FIRST, 58, initial_indent="\t"), *wrap(SECOND, 56, initial_indent="\t")],
            leading=28,
        )
    ],
    "running header and page numbers": [
        printed(["Noa Peña, English 9C"], top=810) + printed(lines) + printed([f"- {n} -"], 280, 40)
        for n, lines in enumerate([ONE[:2], [*ONE[2:], "", *TWO]], 1)
    ],
    "a header on the only page": [printed(["Peña 1"], 480, 805) + printed([*ONE, "", *TWO])],
    "columns drawn across": [
        "".join(
            printed([line], 70 + 250 * (at // 6), 780 - 15 * (at % 6))
            for at, line in sorted(enumerate(NARROW), key=lambda pair: pair[0] % 6)
        )
    ],
    "a footnote": [
        printed([*ONE, "", *TWO])
        + printed(["1"], 70 + 7.2 * len(ONE[-1]), 784 - 15 * (len(ONE) - 1), size=7)
        + printed(["1 Wen, Dress and Learning, p. 4."], top=120, size=10)
    ],
    "hyphens": [
        printed(
            [
                "Uniforms save time in the morning, since there is noth-",
                "ing to choose and nobody to impress at school. A well-",
                "known study of twelve schools found fewer arguments at",
                "home too.",
                "",
                *wrap(SECOND, 55),
            ]
        )
    ],
    "a drop cap": [
        printed(["U"], top=765, size=34)
        + printed([(capped := wrap(FIRST[1:], 55))[0], capped[1]], 92)
        + printed([*wrap(" ".join(capped[2:]), 58), "", *TWO], top=750)
    ],
    "a watermark": [
        printed([*ONE, "", *TWO]) + "BT /F1 60 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET"
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pdf_gives_the_typed_text_in_any_layout(read, layout):
    assert read("a.pdf", build.pdf_of(LAYOUTS[layout])).entries[0].text == ESSAY


def test_text_in_a_form_object_is_no_scan(read):
    assert read("a.pdf", build.pdf_of(LAYOUTS["indents"], in_form=True)).entries[0].text == ESSAY


def with_extra(formatting, styles=""):
    return build.docx(f"<w:p>{run('Seen.')}{run('Extra words', formatting)}</w:p>", styles)


def odt_with_extra(properties):
    style = f'<style:style style:name="s"><style:text-properties {properties}/></style:style>'
    body = '<text:p>Seen.<text:span text:style-name="s">Extra words</text:span></text:p>'
    return build.open_document("text", body, style)


def pdf_with_extra(before="", size=12, x=70):
    return build.pdf_of([printed(["Seen."]) + before + printed(["Extra words"], x, 600, size=size)])


HIDDEN = {
    "vanish.docx": with_extra("<w:vanish/>"),
    "white.docx": with_extra('<w:color w:val="FEFEFE"/>'),
    "tiny.docx": with_extra('<w:sz w:val="2"/>'),
    "style.docx": with_extra(
        '<w:rStyle w:val="b"/>',
        '<w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>',
    ),
    "white.odt": odt_with_extra('fo:color="#ffffff"'),
    "hidden.odt": odt_with_extra('text:display="none"'),
    "white.html": b'<p>Seen.<span style="color: rgb(255, 255, 255)">Extra <b>words</b></span></p>',
    "cell.csv": b"Name,Essay\nNoa,<p>Seen.</p><p style='display:none'>Extra words</p>",
    "white.pdf": pdf_with_extra("1 1 1 rg "),
    "unpainted.pdf": pdf_with_extra("3 Tr "),
    "tiny.pdf": pdf_with_extra(size=1),
    "off the page.pdf": pdf_with_extra(x=900),
}
SEEN = {
    "switched off.docx": with_extra('<w:vanish w:val="0"/>'),
    "on black.docx": with_extra('<w:color w:val="FFFFFF"/><w:shd w:fill="000000"/>'),
    "on blue.odt": odt_with_extra('fo:color="#ffffff" fo:background-color="#000080"'),
    "on black.html": b'<div style="background:black"><p style="color:#fff">Seen. Extra words</div>',
    "on black.pdf": pdf_with_extra("60 590 200 30 re f 1 g "),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_hidden_text_is_left_out_and_the_teacher_is_told(read, name):
    preview = read(name, HIDDEN[name])
    assert preview.entries[0].text == "Seen."
    assert "“Extra words”" in preview.skipped[0].reason and "Hidden" in preview.warnings[0]


@pytest.mark.parametrize("name", SEEN)
def test_white_on_dark_is_kept(read, name):
    preview = read(name, SEEN[name])
    assert preview.entries[0].text.endswith("Extra words") and not preview.skipped


DECORATED = {
    "a.docx": build.docx(
        f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("T")}</w:p><w:p>{run("ies are ")}'
        f"<w:r><w:drawing><w:txbxContent>{build.paragraphs('In a box')}</w:txbxContent></w:drawing></w:r>"
        f"{run('ﬁne.')}</w:p><w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
        f"<w:sdtContent>{build.paragraphs('Click here')}</w:sdtContent></w:sdt>"
    ),
    "a.odt": build.open_document(
        "text",
        "<text:p>Ties are <draw:frame><draw:image/><svg:desc>A tie</svg:desc></draw:frame>"
        "<draw:frame><draw:text-box><text:p>In a box</text:p></draw:text-box></draw:frame>"
        "fi\xadne.<text:placeholder>Click here</text:placeholder></text:p>",
    ),
}


@pytest.mark.parametrize("name", DECORATED)
def test_decoration_does_not_break_into_a_sentence(read, name):
    assert read(name, DECORATED[name]).entries[0].text == "Ties are fine.\n\nIn a box"


def test_a_full_line_with_no_space_after_it_ends_its_paragraph(read):
    wrapped = [line + " " for line in wrap(SECOND.lower().rstrip("."), 20)]
    lines = [*wrapped[:-1], "most pupils lose"]
    text = read("a.pdf", build.pdf(lines * 2)).entries[0].text
    assert text.split("\n\n") == ["".join(lines)] * 2


def test_a_dash_typed_as_a_hyphen_and_a_space_keeps_its_space_at_the_end_of_a_line(read):
    first = [line + " " for line in wrap(SECOND.rstrip("."), 20)] + [
        "and for one reason- ",
        "cost.",
    ]
    text = read("a.pdf", build.pdf([*first, "", "That is all."])).entries[0].text
    assert text == "".join(first) + "\n\nThat is all."
