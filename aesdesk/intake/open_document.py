"""LibreOffice's formats: odt documents and ods spreadsheets."""

import io
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from aesdesk.intake import files, limits
from trainer.errors import UserError

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_PARAGRAPHS = (_TEXT + "p", _TEXT + "h")
_NOT_THE_WORK = (_TEXT + "tracked-changes", _TEXT + "note", _OFFICE + "annotation")


def _content(data: bytes, limit: int) -> io.BufferedIOBase:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "META-INF/manifest.xml" in archive.namelist():
        with archive.open("META-INF/manifest.xml") as manifest:
            if b"encryption-data" in manifest.read(limits.MEGABYTE):
                raise UserError(
                    "Unreadable: it is protected by a password. Save a copy without one."
                )
    return files.unpacked(archive, "content.xml", limit)


def _paragraphs(element: Element) -> Iterator[str]:
    for child in element:
        if child.tag in _PARAGRAPHS:
            yield "".join(_inline(child))
        elif child.tag not in _NOT_THE_WORK:
            yield from _paragraphs(child)


def _inline(element: Element) -> Iterator[str]:
    stand_ins = {_TEXT + "s": " ", _TEXT + "tab": "\t", _TEXT + "line-break": "\n"}
    yield stand_ins.get(element.tag) or element.text or ""
    for child in element:
        if child.tag not in _NOT_THE_WORK:
            yield from _inline(child)
        yield child.tail or ""


def document_text(data: bytes) -> str:
    root = ElementTree.parse(_content(data, limits.DOCUMENT_XML_BYTES)).getroot()
    return "\n\n".join(paragraph for paragraph in _paragraphs(root) if paragraph.strip())


def sheets(data: bytes) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each sheet's rows must be read before the next sheet is asked for."""
    events = ElementTree.iterparse(_content(data, limits.SHEET_XML_BYTES), ("start", "end"))

    def rows() -> Iterator[tuple[int, list[str]]]:
        place = 0
        for event, element in events:
            if event == "end" and element.tag == _TABLE + "table":
                return
            if event == "end" and element.tag == _TABLE + "table-row":
                cells, repeats = (
                    _cells(element),
                    int(element.get(_TABLE + "number-rows-repeated", 1)),
                )
                if cells:
                    yield from ((place + step, cells) for step in range(repeats))
                place += repeats
                element.clear()

    for event, element in events:
        if event == "start" and element.tag == _TABLE + "table":
            yield element.get(_TABLE + "name", ""), rows()


def _cells(row: Element) -> list[str]:
    """Empty cells are repeated to the sheet's far edge, so they are only counted until text
    follows.
    """
    cells: list[str] = []
    width = 0
    for cell in row:
        repeats = int(cell.get(_TABLE + "number-columns-repeated", 1))
        if text := cell.get(_OFFICE + "date-value") or "\n".join(_paragraphs(cell)):
            limits.check_count(width + repeats, limits.CELLS, "cells")
            cells += [""] * (width - len(cells)) + [text] * repeats
        width += repeats
    return cells
