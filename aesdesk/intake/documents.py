"""The text of one pupil's document."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePath
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from aesdesk.intake import files, limits, open_document
from aesdesk.intake.markup import html_text, tidy
from trainer.errors import UserError

TEXT_SUFFIXES = (".txt", ".text", ".md")
HTML_SUFFIXES = (".html", ".htm")
_NO_TEXT = "Unreadable: it holds no text, only a scan or pictures. Ask for the typed text."
# Deleted and moved-away text, tab stop settings, and the second copy that Word keeps of a text box.
_LEFT_OUT_OF_DOCX = frozenset(("del", "moveFrom", "pPr", "Fallback"))
_DOCX_STAND_INS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def document_text(data: bytes, file_name: str, leave_out: tuple[str, ...] = ()) -> str:
    """`leave_out` names HTML elements that belong to a platform's template."""
    kind, suffix = files.kind_of(data), PurePath(file_name).suffix.lower()
    with files.parsing("document"):
        if kind == "text" and suffix in (*TEXT_SUFFIXES, *HTML_SUFFIXES, ""):
            text, _ = files.decode(data)
            text = html_text(text, leave_out) if suffix in HTML_SUFFIXES else text
        elif kind in _READERS:
            text = _READERS[kind](data)
        else:
            raise UserError("Unreadable: this is not a docx, odt, PDF, txt or HTML document.")
    if reason := limits.too_long(text):
        raise UserError(reason)
    return tidy(text)


def _docx_text(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        body = next(name for name in names if re.fullmatch(r"word/document\d*\.xml", name))
        root = ElementTree.parse(files.unpacked(archive, body, limits.DOCUMENT_XML_BYTES)).getroot()
    paragraphs = [part for part in "".join(_docx_pieces(root)).split("\0") if part.strip()]
    if not paragraphs and any("/media/" in name for name in names):
        raise UserError(_NO_TEXT)
    return "\n\n".join(paragraphs)


def _docx_pieces(element: Element) -> Iterator[str]:
    """The text with tracked changes accepted, and NUL, which XML cannot hold, after each paragraph."""
    for child in element:
        tag = child.tag.rpartition("}")[2]
        if tag == "t":
            yield child.text or ""
        elif tag not in _LEFT_OUT_OF_DOCX:
            yield _DOCX_STAND_INS.get(tag, "")
            yield from _docx_pieces(child)
            if tag == "p" and child.find("{*}pPr/{*}rPr/{*}del") is None:
                yield "\0"


def _pdf_text(data: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise UserError("Unreadable: it is protected by a password. Ask for a copy without one.")
    if len(reader.pages) > limits.PDF_PAGES:
        raise UserError(f"It has more pages than the limit of {limits.PDF_PAGES}.")
    pages = [p.extract_text(extraction_mode="layout") for p in reader.pages if "/Contents" in p]
    if not any(page.strip() for page in pages):
        raise UserError(_NO_TEXT)
    lines = []
    for page in pages:
        page_lines = page.strip("\n").split("\n")
        if re.fullmatch(r"\s*(page )?\d+( of \d+)?\s*", page_lines[-1], re.I):
            page_lines.pop()
        lines += "\n".join(page_lines).rstrip().split("\n")
    return rejoin(lines)


def rejoin(lines: list[str]) -> str:
    """Printed lines as paragraphs. One ends at a wider gap than usual, an indent, or a short line."""
    filled = [(at, line) for at, line in enumerate(lines) if line.strip()]
    texts = [" ".join(line.split()) for _, line in filled]
    indents = [len(line) - len(line.lstrip()) for _, line in filled]
    gaps = [later[0] - earlier[0] for earlier, later in zip(filled, filled[1:], strict=False)]
    ends_sentence = [bool(re.search(r"[.!?:][\"'”’)]*$", text)) for text in texts]
    # Double spacing leaves a gap after every line, so take the gap inside sentences as the usual.
    inside = sorted(gap for gap, ends in zip(gaps, ends_sentence, strict=False) if not ends)
    usual_gap, full = inside[len(inside) // 2] if inside else 1, max(map(len, texts), default=0)

    joined = texts[:1]
    for at, gap in enumerate(gaps):
        before, after = texts[at], texts[at + 1]
        had_room = len(before) + len(after.split()[0]) < full * (0.85 if ends_sentence[at] else 0.5)
        set_apart = gap > usual_gap or indents[at + 1] > indents[at] + 1
        if had_room or (set_apart and (ends_sentence[at] or not after[0].islower())):
            joined.append("\n\n")
        elif not re.search(r"\w-$", before):
            joined.append(" ")
        joined.append(after)
    return "".join(joined).translate({0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi"})


_READERS = {"docx": _docx_text, "odt": open_document.document_text, "pdf": _pdf_text}
