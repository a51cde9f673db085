"""Plain text out of HTML, and the tidying that every imported text gets."""

import re
import unicodedata
from dataclasses import replace
from html.parser import HTMLParser

from aesdesk.intake.visible import Document, Look, Paragraphs, points_in

_BLOCKS = frozenset("p div li ul ol tr table blockquote pre section h1 h2 h3 h4 h5 h6".split())
_NOT_TEXT = frozenset(("script", "style", "title"))
_NEVER_CLOSED = frozenset("br hr img input link meta col wbr".split())
_DEEPEST = 200
_STRUCTURE = re.compile(
    r"^\s*<(?:p|div|span|html|!doctype|h\d|ul|ol)\b[^<>]*>|<br\s*/?>|</p>", re.I
)
Attributes = list[tuple[str, str | None]]


def tidy(text: str) -> str:
    """One spelling for line ends and accents. NUL and lone surrogates cannot be stored."""
    text = re.sub(r"\r+\n|\r", "\n", text)
    return unicodedata.normalize("NFC", re.sub("[\0\ud800-\udfff]", "\ufffd", text)).strip()


def is_html(text: str) -> bool:
    """Only the structure that an editor writes counts: a pupil may well type a <b> of their own."""
    return _STRUCTURE.search(text) is not None


class _TextCollector(HTMLParser):
    def __init__(self, not_text: frozenset[str]) -> None:
        super().__init__()
        self.paragraphs = Paragraphs()
        self._not_text, self._inside = not_text, ""
        self._open = [("", Look())]

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        if tag in self._not_text:
            self._inside = self._inside or tag
        if tag in ("p", "li") and self._open[-1][0] == tag:
            self._open.pop()  # these need no end tag
        if tag not in _NEVER_CLOSED and len(self._open) < _DEEPEST:
            self._open.append((tag, _styled(self._open[-1][1], attrs)))
        if tag in _BLOCKS:
            self.paragraphs.end()
        self.paragraphs.add({"br": "\n", "td": " ", "th": " "}.get(tag), Look())

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside:
            self._inside = ""
        if places := [at for at, (name, _) in enumerate(self._open) if at and name == tag]:
            del self._open[places[-1] :]
        if tag in _BLOCKS:
            self.paragraphs.end()

    def handle_data(self, data: str) -> None:
        if not self._inside:
            self.paragraphs.add(re.sub(r"\s+", " ", data), self._open[-1][1])


def _styled(look: Look, attributes: Attributes) -> Look:
    given = {name: (value or "").lower() for name, value in attributes}
    rules = (rule.partition(":") for rule in given.get("style", "").split(";"))
    style = {name.strip(): value.replace("!important", "").strip() for name, _, value in rules}
    hides = style.get("display") == "none" or style.get("visibility") == "hidden"
    fill = style.get("background-color") or style.get("background") or given.get("bgcolor", "")
    return replace(
        look,
        hidden=look.hidden or hides or "hidden" in given or style.get("opacity") == "0",
        colour=style.get("color") or given.get("color") or look.colour,
        background=look.background if fill in ("", "transparent") else fill,
        points=points_in(style.get("font-size", ""), look.points),
    )


def read_html(html: str, leave_out: tuple[str, ...] = ()) -> Document:
    """`leave_out` names elements that belong to a platform's template."""
    collector = _TextCollector(_NOT_TEXT.union(leave_out))
    collector.feed(html)
    collector.close()
    document = collector.paragraphs.document()
    lines = "\n".join(" ".join(line.split()) for line in document.text.split("\n"))
    return replace(document, text=re.sub(r"\n{3,}", "\n\n", lines))
