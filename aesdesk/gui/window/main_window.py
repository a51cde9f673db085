from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from aesdesk.actions import safety, teaching
from aesdesk.gui import theme
from aesdesk.gui.messages import guarded
from aesdesk.gui.roster.page import RosterPage
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import button, column, label, panel, row
from aesdesk.gui.window.assignment_page import AssignmentPage
from aesdesk.gui.window.commands import Commands
from aesdesk.gui.window.empty_state import EmptyState
from aesdesk.gui.window.menus import Menus
from aesdesk.gui.window.scoring_bar import ScoringBar
from aesdesk.gui.window.sidebar import NOWHERE, Place, Sidebar

_BACKUP_CHECK_MS = 5 * 60 * 1000


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._closed = session, False
        self._appearance = session.setting("appearance")
        theme.apply(self._appearance)
        class_id, _, assignment_id = session.setting("place").partition("/")
        self.place: Place = (int(class_id or 0), int(assignment_id or 0))
        self.commands = commands = Commands(self, session)
        self.sidebar, self.scoring = Sidebar(session), ScoringBar(session)
        self.assignment = AssignmentPage(session, commands.import_files)
        self.roster = RosterPage(session, commands.import_files, commands.new_assignment)
        self.welcome = EmptyState(
            "text-box-check-outline",
            "Welcome to aesdesk",
            "Import a class's essays or summaries, or drop the file here. The model suggests marks "
            "and you decide. Nothing leaves this computer.",
            button("Import pupils' work…", commands.import_files, "primary"),
            button("Try the sample classes", commands.add_samples),
        )
        self.menus = Menus(self, session)
        self._lay_out()

        session.changed.connect(self.refresh)
        session.said.connect(lambda words: self.statusBar().showMessage(words, 12_000))
        self.sidebar.chosen.connect(self.go_to)
        self.sidebar.customContextMenuRequested.connect(
            lambda at: self.menus.class_menu.popup(self.sidebar.mapToGlobal(at))
        )
        self.scoring.warned.connect(self.warn)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._backups = QTimer(self, interval=_BACKUP_CHECK_MS)
        self._backups.timeout.connect(self._back_up)
        self._backups.start()
        self.refresh()
        self._back_up()
        if teaching.unfinished_plans(session.workspace):
            self.warn(
                "A scorer's training is unfinished. Choose Scoring > Teach a Scorer to go on "
                "with it."
            )

    def go_to(self, class_id: int, assignment_id: int) -> None:
        self.assignment.marking.save_typing()
        self.place = (class_id, assignment_id)
        self.refresh()

    def warn(self, words: str) -> None:
        self.warning.setText(words)
        self._warning_box.show()

    def refresh(self) -> None:
        if self._closed:
            return
        if self._appearance != (appearance := self.session.setting("appearance")):
            self._appearance = appearance
            theme.apply(appearance)
        class_id, assignment_id = self.place = self.sidebar.show_place(self.place)
        self.sidebar.setVisible(self.place != NOWHERE)
        if assignment_id:
            self.assignment.show_assignment(class_id, assignment_id)
        elif class_id:
            self.roster.show_class(
                next(c for c in self.session.workspace.classes() if c.id == class_id)
            )
        depth = bool(class_id) + bool(assignment_id)
        self._pages.setCurrentIndex(depth)
        self.menus.refresh(depth)
        self.scoring.keep_up(self.assignment.whole if assignment_id else None, class_id)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [
            Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()
        ]:
            # Later, or the program that the file came from would hang until the dialog closes.
            QTimer.singleShot(0, self, guarded(self, partial(self.commands.import_paths, paths)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        guarded(self, self.assignment.marking.save_typing)()
        self._closed = True
        self._backups.stop()
        settings = self.session.settings
        settings.setValue("place", "{}/{}".format(*self.place))
        settings.setValue("geometry", self.saveGeometry())
        for name, splitter in self._splitters.items():
            settings.setValue(name, splitter.saveState())
        if self.commands.wizard:
            self.commands.wizard.hide()
        guarded(self, partial(safety.back_up_if_due, self.session.workspace))()
        self.session.close()

    def _lay_out(self) -> None:
        self.setWindowTitle("aesdesk")
        self.setAcceptDrops(True)
        self._pages = QStackedWidget()
        for page in (self.welcome, self.roster, self.assignment):
            self._pages.addWidget(page)
        self.warning = label()
        self._warning_box = panel(
            row(
                self.warning,
                button("Dismiss", lambda: self._warning_box.hide(), "link"),
                grow=self.warning,
                margin=8,
            ),
            "caution",
        )
        self._warning_box.hide()
        splitter = QSplitter(handleWidth=1)
        splitter.addWidget(self.sidebar)
        splitter.addWidget(panel(column(self._warning_box, self._pages, grow=self._pages)))
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([200, 1080])
        self.setCentralWidget(splitter)
        self.statusBar().addPermanentWidget(self.scoring)
        self.statusBar().setSizeGripEnabled(False)

        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 860)))
        self.restoreGeometry(self._remembered("geometry"))
        self._splitters = {"sidebar": splitter, "desk": self.assignment.marking.splitter}
        for name, each in self._splitters.items():
            each.restoreState(self._remembered(name))

    def _remembered(self, name: str) -> QByteArray:
        state = self.session.settings.value(name)
        return state if isinstance(state, QByteArray) else QByteArray()

    def _follow_system(self) -> None:
        theme.apply(self._appearance)
        self.refresh()

    def _back_up(self) -> None:
        workspace = self.session.workspace
        task = self.session.task(lambda _: safety.back_up_if_due(workspace))
        task.ended.connect(lambda: self.warn(str(task.error)) if task.error else None)
        task.start()
