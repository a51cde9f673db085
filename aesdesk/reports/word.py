"""A pupil's feedback as a Word file, in which each remark is a real comment on its passage."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from xml.sax.saxutils import escape

from aesdesk.reports.handout import Handout, Remark

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_NAMESPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{_OFFICE}"'
)
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_UNDERLINED = '<w:u w:val="wave" w:color="B3261E"/>'
_WIDTH = 9000  # of the text, in twentieths of a point


def word_file(handout: Handout) -> bytes:
    page_number = f'<w:fldSimple w:instr="PAGE">{_run("1")}</w:fldSimple>'
    parts = {
        "styles": ("styles", _styles()),
        "comments": ("comments", "".join(map(_comment, enumerate(handout.remarks)))),
        "footer": ("ftr", _paragraph(_run(f"{handout.footer} · page ") + page_number, "Footer")),
    }
    types = {"document": "document.main"} | {name: name for name in parts}
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + "".join(
            f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
            for name, kind in types.items()
        )
        + "</Types>",
        "_rels/.rels": _links({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": _links({name: f"{name}.xml" for name in parts}),
    }
    parts["document"] = ("document", f"<w:body>{''.join(_body(handout))}</w:body>")
    for name, (root, content) in parts.items():
        files[f"word/{name}.xml"] = f"<w:{root} {_NAMESPACES}>{content}</w:{root}>"
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in files.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>{xml}')
    return packed.getvalue()


def _links(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'


def _styles() -> str:
    heading = '<w:keepNext/><w:spacing w:before="200" w:after="60"/>'
    styles = (  # sizes are in half points
        ("Title", "Title", "", '<w:b/><w:sz w:val="40"/>'),
        ("Heading1", "heading 1", heading, '<w:b/><w:color w:val="2F5597"/><w:sz w:val="26"/>'),
        ("Footer", "footer", "", '<w:color w:val="555555"/><w:sz w:val="18"/>'),
    )
    return (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>'
        '<w:sz w:val="22"/></w:rPr></w:rPrDefault><w:pPrDefault><w:pPr><w:spacing w:after="80"/>'
        "</w:pPr></w:pPrDefault></w:docDefaults>"
    ) + "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/>'
        f"<w:pPr>{layout}</w:pPr><w:rPr>{look}</w:rPr></w:style>"
        for key, name, layout, look in styles
    )


def _run(text: str, look: str = "") -> str:
    opening = '<w:t xml:space="preserve">'
    written = escape(_NOT_XML.sub(" ", text))
    for character, element in (("\n", "br"), ("\t", "tab")):
        written = written.replace(character, f"</w:t><w:{element}/>{opening}")
    return f"<w:r><w:rPr>{look}</w:rPr>{opening}{written}</w:t></w:r>"


def _paragraph(runs: str, style: str = "") -> str:
    layout = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{layout}{runs}</w:p>"


def _comment(numbered: tuple[int, Remark]) -> str:
    number, remark = numbered
    first = f"{remark.label}: {remark.words}" if remark.is_correction else remark.words
    said = "".join(_paragraph(_run(words)) for words in (first, remark.explanation) if words)
    return f'<w:comment w:id="{number}" w:author="Teacher" w:initials="T">{said}</w:comment>'


def _table(rows: list[list[str]]) -> str:
    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    borders = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="C5CCD8"/>' for side in sides)
    shares = [{"Criterion": 2, "Level": 5}.get(heading, 1) for heading in rows[0]]
    grid = "".join(f'<w:gridCol w:w="{_WIDTH * share // sum(shares)}"/>' for share in shares)
    lines = "".join(
        "<w:tr>"
        + "".join(f"<w:tc>{_paragraph(_run(cell, '' if at else '<w:b/>'))}</w:tc>" for cell in row)
        + "</w:tr>"
        for at, row in enumerate(rows)
    )
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{_WIDTH}" w:type="dxa"/><w:tblBorders>{borders}'
        '</w:tblBorders><w:tblCellMar><w:left w:w="100" w:type="dxa"/></w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{lines}</w:tbl>"
    )


def _body(handout: Handout) -> Iterator[str]:
    pupil = handout.submission.pupil
    yield _paragraph(_run(pupil.name), "Title")
    yield _paragraph(_run(" · ".join(filter(None, (handout.place, pupil.shown_id)))))
    yield _paragraph(_run(handout.result), "Heading1")
    if handout.marks:
        yield _table(handout.marks_in_full)
    for heading, paragraphs in handout.sections:
        yield _paragraph(_run(heading), "Heading1")
        yield from (_paragraph(_run(words)) for words in paragraphs)
    if handout.text:
        yield _paragraph(_run("Your work"), "Heading1")
    yield _paragraph("".join(_commented(handout.text, handout.remarks)))
    yield '<w:sectPr><w:footerReference w:type="default" r:id="footer"/></w:sectPr>'


def _commented(text: str, remarks: list[Remark]) -> Iterator[str]:
    """Runs of the text, cut wherever a comment starts or ends. Comments may overlap."""
    anchors: dict[int, list[str]] = defaultdict(list)
    for number, remark in enumerate(remarks):
        anchors[remark.start].append(f'<w:commentRangeStart w:id="{number}"/>')
        anchors[remark.end].append(
            f'<w:commentRangeEnd w:id="{number}"/><w:r><w:commentReference w:id="{number}"/></w:r>'
        )
    for start, end in pairwise(sorted({0, len(text), *anchors})):
        yield from anchors[start]
        wrong = any(r.is_correction and r.start <= start < r.end for r in remarks)
        lines = text[start:end].split("\n")
        yield "</w:p><w:p>".join(_run(line, _UNDERLINED * wrong) for line in lines)
    yield from anchors[len(text)]
