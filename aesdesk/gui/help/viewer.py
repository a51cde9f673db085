from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from aesdesk.gui.widgets import Dialog, named, row
from aesdesk.paths import RESOURCES

_PAGES = ("guide", "files", "teaching", "accuracy", "data", "install", "command-line", "results")


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "aesdesk manual")
        self._paths = [RESOURCES / "docs" / f"{name}.md" for name in _PAGES]
        self.contents, self.page = (
            named(QListWidget(), "Contents"),
            named(QTextBrowser(openExternalLinks=True), "Page"),
        )
        self.contents.addItems(
            [
                path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
                for path in self._paths
            ]
        )
        self.contents.setFixedWidth(220)
        self.contents.setSpacing(3)
        self.page.document().setDocumentMargin(18)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.contents.setCurrentRow(0)
        self.lay_out(row(self.contents, self.page))
        self.resize(1000, 640)

    def _turn_to(self, place: int) -> None:
        self.page.setSource(
            QUrl.fromLocalFile(self._paths[place]), QTextDocument.ResourceType.MarkdownResource
        )
