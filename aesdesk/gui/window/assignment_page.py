"""An assignment on screen: its heading, what to do next, the marking desk and the charts."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QProgressBar, QSizePolicy, QStackedWidget, QTabBar, QWidget

from dataclasses import replace
from aesdesk.actions.workspace import Revised
from aesdesk.grading import results
from aesdesk.grading.gradebook import Gradebook
from aesdesk.gui.marking import learning
from aesdesk.gui.marking.page import MarkingPage
from aesdesk.gui.marking.placement import PlacementDialog
from aesdesk.gui.overview.page import OverviewPage
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import button, column, label, named, panel, row
from aesdesk.gui.window.empty_state import EmptyState
from trainer.teaching.training_set import FEWEST_FOR_QUICK_FIT


class AssignmentPage(QWidget):
    book: Gradebook  # as shown: one class, or all of them
    whole: Gradebook

    def __init__(self, session: Session, import_file: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._class_id, self._assignment_id = session, 0, 0
        self.picked: list[int] = []
        self.marking, self.overview = MarkingPage(session), OverviewPage(session)
        self.marking.all_marked.connect(self._all_marked, Qt.ConnectionType.QueuedConnection)
        self._nobody = EmptyState(
            "tray-arrow-down", "No work here yet",
            "Import a spreadsheet, a folder of documents or your platform's download, or "
            "drop it on this window.",
            button("Import…", import_file, "primary"),
        )  # fmt: skip
        self._pages = QStackedWidget()
        for page in (self.marking, self.overview, self._nobody):
            self._pages.addWidget(page)

        self.title, self.progress = label(role="title", wrap=False), label(role="muted", wrap=False)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = named(QProgressBar(textVisible=False), "Marked so far")
        self._bar.setFixedWidth(90)
        self.all_classes, self.tabs = QCheckBox(), named(QTabBar(drawBase=False), "View")
        self.tabs.addTab("Marking")
        self.tabs.addTab("Class charts")
        self.tabs.currentChanged.connect(session.redraw)
        self.all_classes.clicked.connect(session.redraw)

        self.notice = label()
        self._adjust, self._learn = (
            button("Adjust…", self.adjust),
            button("Learn my marking", self.learn, "primary"),
        )
        self.learn_now, self._leave = (
            button("Learn now", self._learn_now, "primary"),
            button("Stop", self._stop_learning),
        )
        notice = row(
            self.notice, self._adjust, self._learn, self._leave, self.learn_now, grow=self.notice
        )
        notice.setContentsMargins(10, 5, 6, 5)
        self._notice = panel(notice, "notice")
        heading = row(
            self.title, self.all_classes, self.progress, self._bar, self.tabs, grow=self.title
        )
        heading.setSpacing(12)
        layout = column(heading, self._notice, self._pages, grow=self._pages)
        layout.setContentsMargins(14, 8, 12, 8)
        self.setLayout(layout)

    def show_assignment(self, class_id: int, assignment_id: int) -> None:
        if assignment_id != self._assignment_id:
            self._assignment_id, self.picked = assignment_id, []
        self._class_id, self.whole = class_id, self._session.workspace.gradebook(assignment_id)
        self.draw()

    def revise(self, change: Revised) -> None:
        self.whole = self._session.workspace.revised(self.whole, change)
        self.draw()

    def draw(self) -> None:
        whole = replace(self.whole, blind=bool(self.picked))
        shared = len(whole.class_names) > 1
        self.book = book = (
            whole if self.picked or self.all_classes.isChecked() else whole.of_class(self._class_id)
        )
        self.title.setText(book.assignment.title)
        self.all_classes.setText(f"All {len(whole.class_names)} classes")
        self.all_classes.setVisible(shared and not self.picked)
        marked, total = book.progress()
        absent = sum(
            s.version_id is None and not s.marks and not s.absence for s in book.submissions
        )
        self.progress.setText(
            f"{marked} of {total} marked" + (f" · {absent} not handed in" if absent else "")
        )
        self._bar.setRange(0, max(total, 1))
        self._bar.setValue(marked)
        self._show_notice()

        self.tabs.setEnabled(not self.picked)
        charts = self.tabs.currentIndex() == 1 and not self.picked
        self._pages.setCurrentWidget(
            self._nobody if not book.submissions else self.overview if charts else self.marking
        )
        self.marking.show_book(book, self.picked)
        if charts and book.submissions:
            self.overview.show_book(book)

    def adjust(self) -> None:
        PlacementDialog(self, self._session, self.whole).exec()

    def learn(self) -> None:
        dialog = learning.StartLearning(self, self._session, self._assignment_id)
        if not dialog.exec():
            return None
        if not dialog.picked:
            return self._learn_now()
        self.picked = dialog.picked
        self._session.changed.emit()
        self.marking.table.select(self.picked[0])
        self.marking.marks.focus_first_open()

    def _all_marked(self) -> None:
        if self.picked:
            self.learn_now.click()

    def _learn_now(self) -> None:
        self.marking.save_typing()
        learning.learn_now(self, self._session, self._assignment_id)
        self._stop_learning()

    def _stop_learning(self) -> None:
        self.picked = []
        self._session.changed.emit()

    def _show_notice(self) -> None:
        book, scorer, learning_now = self.book, self.book.suggester.scorer, bool(self.picked)
        if learning_now:
            done = sum(
                s.id in self.picked and results.is_marked(s, book.rubric) for s in book.submissions
            )
            words = (
                f"Marked {done} of {len(self.picked)} picked for you, with suggestions "
                "hidden. Type a mark and press Enter."
            )
            self.learn_now.setEnabled(book.progress()[0] >= FEWEST_FOR_QUICK_FIT)
        elif not book.suggester.links:
            words = (
                f"No criterion takes a suggestion from “{scorer.name}”. Choose some under "
                "Class > Rubric and Grades, or teach it."
            )
        elif scorer.is_starter:
            words = (
                "These are starter suggestions, not yet matched to your marking. Mark 20 to "
                "30 and it learns your standard."
            )
        else:
            words = f"Suggestions come from “{scorer.name}”. You decide every mark."
        self.notice.setText(words)
        self._notice.setVisible(bool(book.submissions))
        self._learn.setText("Learn my marking" if scorer.is_starter else "Learn again")
        self._adjust.setVisible(scorer.is_starter and not learning_now)
        self._learn.setVisible(not learning_now)
        self._leave.setVisible(learning_now)
        self.learn_now.setVisible(learning_now)
