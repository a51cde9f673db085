"""How much an import takes: far above real use, and low enough to stay within 1 GB of memory."""

from trainer.errors import UserError

MEGABYTE = 1_000_000
FILE_BYTES = 80 * MEGABYTE
ARCHIVE_BYTES = 1000 * MEGABYTE  # a zip or folder of work, packed or unpacked
SHEET_XML_BYTES = 150 * MEGABYTE  # a workbook, unpacked
DOCUMENT_XML_BYTES = 20 * MEGABYTE  # the text of one document, unpacked
TOTAL_CHARACTERS = 80_000_000
ROWS = 50_000
CELLS = 5_000_000
FILES = 20_000
PDF_PAGES = 200
ESSAY_CHARACTERS = 200_000
ID_CHARACTERS = 254  # the longest email address
TOO_LONG = f"The text is longer than the limit of {ESSAY_CHARACTERS:,} characters."


class PastLimit(UserError):
    pass


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise PastLimit(
            f"{what} is larger than the limit of {limit // MEGABYTE:,} MB. "
            "Split it into smaller parts and import each."
        )


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise PastLimit(
            f"There are more {things} than the limit of {limit:,}. "
            "Split them into smaller parts and import each."
        )


def too_long(text: str) -> str:
    """Why one essay cannot be taken, or nothing if it can."""
    return TOO_LONG if len(text) > ESSAY_CHARACTERS else ""
