import re

import pytest
from PySide6.QtCore import QPoint, QUrl

from aesdesk.gui.help.viewer import Manual
from aesdesk.paths import RESOURCES

LINKS = [
    (page.name, link)
    for page in sorted((RESOURCES / "docs").glob("*.md"))
    for link in re.findall(r"\]\(([\w.-]*#[^)]+)\)", page.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(("page", "link"), LINKS)
def test_a_link_leads_to_its_heading_and_the_contents_follow(qtbot, page, link):
    manual = Manual(None)
    qtbot.addWidget(manual)
    manual.resize(1000, 300)
    manual.show()
    manual.page.setSource(QUrl.fromLocalFile(RESOURCES / "docs" / page))
    manual.page.setSource(QUrl(link))
    top = manual.page.cursorForPosition(QPoint(30, 8)).block().text()
    assert top.lower().replace(" ", "-") == link.partition("#")[2]
    assert manual.contents.currentItem().text() == manual.page.document().begin().text()


def test_every_paragraph_of_every_page_is_laid_out(qtbot):
    manual = Manual(None)
    qtbot.addWidget(manual)
    manual.show()
    for place in range(manual.contents.count()):
        manual.contents.setCurrentRow(place)
        document = manual.page.document()
        assert document.size().height() > 0  # asking finishes the layout
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        assert [b.text() for b in blocks if b.text() and not b.layout().lineCount()] == []
