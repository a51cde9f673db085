"""The text of one pupil's document."""

import re
from dataclasses import replace
from pathlib import PurePath

from aesdesk.intake import files, limits, open_document, word
from aesdesk.intake.markup import read_html, tidy
from aesdesk.intake.visible import Document
from trainer.errors import UserError

TEXT_SUFFIXES = (".txt", ".text", ".md")
HTML_SUFFIXES = (".html", ".htm")
# What a typesetter adds to the letters that a pupil typed.
_AS_TYPED = str.maketrans(
    {
        "\xad": "",
        "\u200b": "",
        "\ufeff": "",
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
    }
)


def read_document(
    data: bytes, file_name: str, encoding: str = "", leave_out: tuple[str, ...] = ()
) -> Document:
    """`leave_out` names HTML elements that belong to a platform's template."""
    kind, suffix = files.kind_of(data), PurePath(file_name).suffix.lower()
    with files.parsing("document"):
        if kind == "text" and suffix in (*TEXT_SUFFIXES, *HTML_SUFFIXES, ""):
            text, used = files.decode(data, encoding)
            document = read_html(text, leave_out) if suffix in HTML_SUFFIXES else Document(text)
            document = replace(document, encoding="" if files.is_unicode(used) else used)
        elif kind == "docx":
            document = word.read_docx(data)
        elif kind == "odt":
            document = open_document.read_odt(data)
        elif kind == "pdf":
            from aesdesk.intake.pdf.text import read_pdf  # pdfminer is slow to import

            document = read_pdf(data)
        elif kind in ("xlsx", "xls", "ods") or re.fullmatch(r"\.[ct]sv", suffix):
            raise UserError("This is a spreadsheet. Import it on its own.")
        else:
            raise UserError("Unreadable: this is not a docx, odt, PDF, txt or HTML document.")
    if reason := limits.too_long(document.text):
        raise UserError(reason)
    return replace(document, text=tidy(document.text.translate(_AS_TYPED)))
