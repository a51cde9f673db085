"""Plain text out of HTML, and the tidying that every imported text gets."""

import re
import unicodedata
from html.parser import HTMLParser

_BLOCKS = frozenset("p div li ul ol tr table blockquote pre section h1 h2 h3 h4 h5 h6".split())
_UNSEEN = frozenset(("script", "style", "title"))
_STRUCTURE = re.compile(
    r"^\s*<(?:p|div|span|html|!doctype|h\d|ul|ol)\b[^<>]*>|<br\s*/?>|</p>", re.I
)


def tidy(text: str) -> str:
    """One spelling for line ends and accents. NUL and lone surrogates cannot be stored."""
    text = re.sub(r"\r+\n|\r", "\n", text)
    return unicodedata.normalize("NFC", re.sub("[\0\ud800-\udfff]", "\ufffd", text)).strip()


def is_html(text: str) -> bool:
    """Only the structure that an editor writes counts: a pupil may well type a <b> of their own."""
    return _STRUCTURE.search(text) is not None


class _TextCollector(HTMLParser):
    def __init__(self, unseen: frozenset[str]) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen, self._inside = unseen, ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self._unseen:
            self._inside = self._inside or tag
        breaks = {"br": "\n", "td": " ", "th": " "}
        self.pieces.append("\n\n" if tag in _BLOCKS else breaks.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside:
            self._inside = ""
        if tag in _BLOCKS:
            self.pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self._inside:
            self.pieces.append(re.sub(r"\s+", " ", data))


def html_text(html: str, leave_out: tuple[str, ...] = ()) -> str:
    collector = _TextCollector(_UNSEEN.union(leave_out))
    collector.feed(html)
    collector.close()
    lines = "\n".join(" ".join(line.split()) for line in "".join(collector.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()
