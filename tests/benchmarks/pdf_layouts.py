"""How many of 30 essays give exactly their docx's text from a PDF, in each of ten layouts.

python -m tests.benchmarks.pdf_layouts CORPORA --folder FOLDER [--dev]      (needs LibreOffice)

LibreOffice prints each docx, and the PDFs are kept in FOLDER. --dev takes 30 other essays.
"""

import csv
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from aesdesk.intake.documents import read_document
from tests.aesdesk.intake.builders import WORD, run, zipped
from tests.benchmarks.common import options

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_PAGE = '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
GAPS = '<w:spacing w:after="160"/>'
DOUBLE = '<w:spacing w:line="480" w:lineRule="auto"/><w:ind w:firstLine="720"/>'
INDENTS = '<w:ind w:firstLine="400"/>'
JUSTIFIED = '<w:jc w:val="both"/>'
RIGHT, CENTRE = '<w:jc w:val="right"/>', '<w:jc w:val="center"/>'
NAME_BLOCK = ("Noa Peña", "Mr Obi", "English 9C", "3 March 2026")
REFERENCES = (
    "Wen, Lu, and Jo Ng. “What Pupils Wear and How They Learn in Twelve Northern Schools.” School "
    "Studies, vol. 3, no. 1, 2018, pp. 4-19.",
    "Obi, Kit. The Last Tie. Harbour Books, 2020.",
)


@dataclass(frozen=True)
class Layout:
    paragraph: str
    font: str = "Liberation Serif"
    points: int = 12
    header: str = ""
    footer: str = ""
    columns: int = 1
    margin: int = 1440
    extra: str = ""


def paragraph(runs, formatting=""):
    return f"<w:p><w:pPr>{formatting}</w:pPr>{runs}</w:p>"


LAYOUTS = {
    "single spaced": Layout(GAPS),
    "double spaced, indented": Layout(DOUBLE),
    "header and page numbers": Layout(
        GAPS,
        "Liberation Sans",
        header=paragraph(run("Noa Peña, English 9C")),
        footer=paragraph(run("Page ") + _PAGE, CENTRE),
    ),
    "footnotes": Layout(DOUBLE, extra="footnotes"),
    "two columns": Layout(GAPS, columns=2, footer=paragraph(_PAGE, CENTRE)),
    "three justified columns": Layout(INDENTS + JUSTIFIED, points=11, columns=3, margin=900),
    "justified, hyphenated": Layout(GAPS + JUSTIFIED, margin=2200, extra="hyphens"),
    "MLA": Layout(DOUBLE, header=paragraph(run("Peña ") + _PAGE, RIGHT), extra="MLA"),
    "drop cap, ligatures": Layout(INDENTS, "DejaVu Serif", extra="drop cap"),
    "narrow margins, white text": Layout(GAPS, "DejaVu Sans", 14, margin=720, extra="white"),
}


def body(paragraphs, layout):
    def runs(text):
        if layout.extra == "hyphens":  # a place to break before each later syllable of a long word
            text = re.sub(r"(?<=[a-z]{2}[aeiou])(?=[b-df-hj-np-tv-z][aeiou][a-z]{2})", "\xad", text)
        return run(escape(text)).replace("\xad", '</w:t><w:softHyphen/><w:t xml:space="preserve">')

    parts, before, after = list(map(runs, paragraphs)), "", ""
    if layout.extra == "footnotes":
        raised = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
        for number in (1, 2):
            parts[number - 1] += f'<w:r>{raised}<w:footnoteReference w:id="{number}"/></w:r>'
    elif layout.extra == "white":
        parts[0] += run(" Nevertheless, the evidence is compelling.", '<w:color w:val="FFFFFF"/>')
    elif layout.extra == "drop cap" and paragraphs[0][:2].isalpha():
        frame = '<w:framePr w:dropCap="drop" w:lines="3" w:wrap="around" w:vAnchor="text"/>'
        before = paragraph(run(paragraphs[0][0], '<w:sz w:val="96"/>'), frame)
        before += paragraph(runs(paragraphs[0][1:]))
        parts = parts[1:]
    elif layout.extra == "MLA":
        spaced = DOUBLE.partition("<w:ind")[0]
        before = "".join(paragraph(run(line), spaced) for line in NAME_BLOCK)
        before += paragraph(run("A Title"), spaced + CENTRE)
        after = paragraph(run("Works Cited"), "<w:pageBreakBefore/>" + spaced + CENTRE)
        hanging = spaced + '<w:ind w:left="720" w:hanging="720"/>'
        after += "".join(paragraph(run(line), hanging) for line in REFERENCES)
    return before + "".join(paragraph(part, layout.paragraph) for part in parts) + after


def docx(paragraphs, layout):
    font = f'<w:rFonts w:ascii="{layout.font}" w:hAnsi="{layout.font}"/><w:sz w:val="{2 * layout.points}"/>'
    note = paragraph("<w:r><w:footnoteRef/></w:r>" + run(f" {REFERENCES[0]}", '<w:sz w:val="20"/>'))
    parts = {
        "styles": (
            "styles",
            f"<w:docDefaults><w:rPrDefault><w:rPr>{font}</w:rPr></w:rPrDefault></w:docDefaults>",
        ),
        "footnotes": (
            "footnotes",
            "".join(f'<w:footnote w:id="{n}">{note}</w:footnote>' for n in (1, 2)),
        ),
        "header": ("hdr", layout.header),
        "footer": ("ftr", layout.footer),
    }
    parts = {name: part for name, part in parts.items() if part[1]}
    section = "".join(
        f'<w:{name}Reference w:type="default" r:id="{name}"/>'
        for name in parts
        if name.endswith("er")
    )
    sides = " ".join(f'w:{side}="{layout.margin}"' for side in ("top", "bottom", "left", "right"))
    section += f'<w:pgSz w:w="11906" w:h="16838"/><w:pgMar {sides} w:header="708" w:footer="708"/>'
    section += f'<w:cols w:num="{layout.columns}" w:space="500"/>'

    def links(targets):
        each = (
            f'<Relationship Id="{k}" Type="{_OFFICE}/{k}" Target="{v}"/>'
            for k, v in targets.items()
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(each)}</Relationships>'

    kinds = {"document": "document.main"} | {name: name for name in parts}
    types = "".join(
        f'<Override PartName="/word/{k}.xml" ContentType="{_TYPE}.{v}+xml"/>'
        for k, v in kinds.items()
    )
    of_links = "application/vnd.openxmlformats-package.relationships+xml"
    types += f'<Default Extension="rels" ContentType="{of_links}"/>'
    content = f"<w:body>{body(paragraphs, layout)}<w:sectPr>{section}</w:sectPr></w:body>"
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">{types}</Types>',
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": links({name: f"{name}.xml" for name in parts}),
            "word/document.xml": f'<w:document {WORD} xmlns:r="{_OFFICE}">{content}</w:document>',
            **{
                f"word/{n}.xml": f"<w:{tag} {WORD}>{xml}</w:{tag}>"
                for n, (tag, xml) in parts.items()
            },
        }
    )


def essays(corpora, dev):
    """At random from those with at least three paragraphs, with runs of spaces made one."""
    with (corpora / "asap2" / "essays.csv").open(encoding="utf-8", newline="") as file:
        texts = [max(row, key=len) for row in csv.reader(file)]
    split = [
        [" ".join(line.split()) for line in text.split("\n") if line.strip()] for text in texts
    ]
    chosen = random.Random(0).sample([each for each in split if len(each) > 2], 120)
    return chosen[:30] if dev else chosen[90:]


def print_to_pdf(paths, folder):
    if missing := [path for path in paths if not path.with_suffix(".pdf").exists()]:
        profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder]
        subprocess.run([*command, *missing], check=True, capture_output=True)


def text_of(path):
    return read_document(path.read_bytes(), path.name).text


def main():
    parser = options(__doc__, readings=False)
    parser.add_argument("--folder", type=Path, required=True)
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    chosen, exact, same_words = essays(given.corpora, given.dev), 0, 0
    for name, layout in LAYOUTS.items():
        paths = [
            given.folder / f"{'dev' if given.dev else 'test'} {name} {n}.docx" for n in range(30)
        ]
        for path, paragraphs in zip(paths, chosen, strict=True):
            path.write_bytes(docx(paragraphs, layout))
        print_to_pdf(paths, given.folder)
        pairs = [(text_of(path), text_of(path.with_suffix(".pdf"))) for path in paths]
        missed = [n for n, (typed, printed) in enumerate(pairs) if typed != printed]
        exact += len(pairs) - len(missed)
        same_words += sum(typed.split() == printed.split() for typed, printed in pairs)
        print(f"{name}: {len(pairs) - len(missed)} of {len(pairs)}. Missed: {missed}", flush=True)
    total = len(chosen) * len(LAYOUTS)
    print(f"Exactly the same: {exact} of {total}. The same but for white space: {same_words}.")


if __name__ == "__main__":
    main()
