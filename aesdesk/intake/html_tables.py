"""The tables of a web page, which many school systems hand out under the name .xls."""

import html
import re
from html.parser import HTMLParser

from aesdesk.intake.markup import Attributes, read_html

_WIDEST_SPAN = 100


def is_page(text: str) -> bool:
    starts_as_one = re.match(
        r"\s*<(?:\?xml|!doctype|!--|html|head|meta|body|style|table|div)", text, re.I
    )
    return bool(starts_as_one and re.search(r"<tr\b", text, re.I))


def tables(page: str) -> list[list[list[str]]]:
    collector = _TableCollector()
    collector.feed(page)
    collector.close()
    return [
        [[read_html("".join(cell)).text if cell else "" for cell in row] for row in table]
        for table in collector.tables
    ]


class _TableCollector(HTMLParser):
    """Keeps each cell's own markup. A table inside a cell is part of that cell."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[list[list[list[str]]]] = []
        self._depth = 0
        self._cell: list[str] = []
        self._covered: dict[int, int] = {}  # by column, the last row that a cell above reaches

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        self._depth += tag == "table"
        if self._depth != 1 or tag not in ("table", "tr", "td", "th"):
            self._cell.append(self.get_starttag_text() or "")
        elif tag == "table":
            self.tables.append([])
            self._covered, self._cell = {}, []
        elif tag == "tr":
            self.tables[-1].append([])
        elif rows := self.tables[-1]:
            row, self._cell = rows[-1], []
            while self._covered.get(len(row), 0) >= len(rows):
                row.append([])
            for step in range(_span(attrs, "colspan")):
                self._covered[len(row)] = len(rows) + _span(attrs, "rowspan") - 1
                row.append([] if step else self._cell)

    def handle_endtag(self, tag: str) -> None:
        if self._depth == 1 and tag in ("table", "tr", "td", "th"):
            self._cell = []
        else:
            self._cell.append(f"</{tag}>")
        self._depth -= tag == "table" and self._depth > 0

    def handle_data(self, data: str) -> None:
        self._cell.append(html.escape(data))


def _span(attributes: Attributes, name: str) -> int:
    given = dict(attributes).get(name) or ""
    return max(1, min(int(given[:6]), _WIDEST_SPAN)) if given.isdecimal() else 1
