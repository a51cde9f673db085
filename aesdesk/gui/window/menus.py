"""The menu bar and the tool bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from aesdesk.grading.records import Status
from aesdesk.gui import theme
from aesdesk.gui.help.viewer import Manual
from aesdesk.gui.messages import guarded
from aesdesk.gui.session import Session
from trainer.encoder import DEVICE_NAMES

if TYPE_CHECKING:
    from aesdesk.gui.window.main_window import MainWindow

ANYWHERE, IN_CLASS, IN_ASSIGNMENT = range(3)
_TOOL_BAR = (
    "Import",
    "Score",
    "Learn My Marking",
    "Most in Need of a Look First",
    "Approve All",
    "Rubric and Grades",
    "Feedback Pages",
    "Export to Excel",
)


class Menus:
    def __init__(self, window: "MainWindow", session: Session) -> None:
        self._window, self._session = window, session
        self.actions: dict[str, QAction] = {}
        self._needs: dict[QAction, int] = {}
        self._icons: dict[QAction, str] = {}
        self._settings: dict[QAction, tuple[str, object]] = {}
        self._drawn_for: theme.Theme | None = None
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self.class_menu = self._class(bar.addMenu("&Class"))
        self._marking(bar.addMenu("&Marking"))
        self._scoring(bar.addMenu("&Scoring"))
        self._view(bar.addMenu("&View"))
        menu = bar.addMenu("&Help")
        self._add(menu, "&Manual", lambda: Manual(window).show(), "F1")
        self._add(menu, "Add the &Sample Classes", window.commands.add_samples)
        self._add(menu, "&About aesdesk", window.commands.about)

        tools = window.addToolBar("Tools")
        tools.setObjectName("tools")
        tools.setMovable(False)
        tools.toggleViewAction().setVisible(False)
        tools.setIconSize(QSize(20, 20))
        tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for name in _TOOL_BAR:
            tools.addAction(self.actions[name])
            self.actions[name].setIconText(name.capitalize().replace("excel", "Excel"))
        self.actions["Most in Need of a Look First"].setIconText("Doubtful first")

    def refresh(self, depth: int) -> None:
        database = self._session.workspace.database
        for action, needed in self._needs.items():
            action.setEnabled(depth >= needed)
        for verb, name in (("Undo", database.undo_name), ("Redo", database.redo_name)):
            self.actions[verb].setText(f"&{verb} {name.replace('&', '&&')}".strip())
            self.actions[verb].setEnabled(bool(name))
        for action, (name, value) in self._settings.items():
            action.setChecked(self._session.setting(name) == value)
        if self._drawn_for is not theme.current():
            self._drawn_for = theme.current()
            for action, name in self._icons.items():
                action.setIcon(theme.icon(name))

    def _add(
        self,
        menu: QMenu,
        text: str,
        command: Callable[[], object],
        keys: str = "",
        icon: str = "",
        needs: int = ANYWHERE,
    ) -> QAction:
        def run() -> None:
            self._window.assignment.marking.save_typing()
            command()

        action = self.actions[text.replace("&", "").removesuffix("…")] = menu.addAction(text)
        action.setShortcuts(list(dict.fromkeys(QKeySequence(each) for each in keys.split())))
        action.triggered.connect(guarded(self._window, run))
        self._needs[action] = needs
        if icon:
            self._icons[action] = icon
        return action

    def _switch(self, menu: QMenu, text: str, name: str, keys: str = "") -> None:
        session = self._session
        action = self._add(
            menu, text, lambda: session.change_setting(name, not session.setting(name)), keys
        )
        action.setCheckable(True)
        self._settings[action] = name, True

    def _choice(self, menu: QMenu, name: str, options: dict[str, str]) -> None:
        group = QActionGroup(menu)
        for value, text in options.items():
            action = group.addAction(
                self._add(menu, text, partial(self._session.change_setting, name, value))
            )
            action.setCheckable(True)
            self._settings[action] = name, value

    def _file(self, menu: QMenu) -> None:
        do, add = self._window.commands, partial(self._add, menu)
        add("&Import…", do.import_files, "Ctrl+O", "tray-arrow-down")
        add("Import a F&older…", do.import_folder, "Ctrl+Shift+O")
        menu.addSeparator()
        add(
            "&Export to Excel…",
            partial(do.export, ".xlsx"),
            "Ctrl+E",
            "microsoft-excel",
            IN_ASSIGNMENT,
        )
        add("Export to &CSV…", partial(do.export, ".csv"), needs=IN_ASSIGNMENT)
        add("&Feedback Pages…", do.feedback_pages, "Ctrl+P", "printer-outline", IN_ASSIGNMENT)
        add("Fill In a &Platform's File…", do.fill_platform_file, needs=IN_ASSIGNMENT)
        menu.addSeparator()
        add("&Back Up…", do.back_up)
        add("&Restore…", do.restore)
        menu.addSeparator()
        add("&Quit", self._window.close, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        session, window, add = self._session, self._window, partial(self._add, menu)
        add(
            "&Undo",
            partial(session.do, lambda workspace: workspace.database.undo()),
            "Ctrl+Z",
            "undo",
        )
        add(
            "&Redo",
            partial(session.do, lambda workspace: workspace.database.redo()),
            "Ctrl+Shift+Z Ctrl+Y",
            "redo",
        )
        menu.addSeparator()
        add("&Find", window.assignment.marking.search.setFocus, "Ctrl+F", "magnify", IN_ASSIGNMENT)
        add("Copy &Grades", window.commands.copy_grades, "Ctrl+Shift+C", needs=IN_ASSIGNMENT)

    def _class(self, menu: QMenu) -> QMenu:
        do, add = self._window.commands, partial(self._add, menu)
        add("&New Class…", do.new_class, "Ctrl+Shift+N")
        add("Rename Class…", do.rename_class, needs=IN_CLASS)
        add("Archive or Restore Class", do.archive_class, needs=IN_CLASS)
        add("Delete Class…", do.delete_class, needs=IN_CLASS)
        add("Erase Class for Good…", do.erase_class, needs=IN_CLASS)
        menu.addSeparator()
        add("New &Assignment…", do.new_assignment, "Ctrl+N", needs=IN_CLASS)
        add("&Edit Assignment…", do.edit_assignment, "F2", needs=IN_ASSIGNMENT)
        add("&Rubric and Grades…", do.edit_rubric, "Ctrl+R", "table-edit", IN_ASSIGNMENT)
        add("Archive or Restore Assignment", do.archive_assignment, needs=IN_ASSIGNMENT)
        add("Delete Assignment…", do.delete_assignment, needs=IN_ASSIGNMENT)
        return menu

    def _marking(self, menu: QMenu) -> None:
        page, add = self._window.assignment.marking, partial(self._add, menu, needs=IN_ASSIGNMENT)
        add("&Type a Mark", page.marks.focus_first_open, "Ctrl+M")
        add("&Accept Suggestion", page.accept, "Ctrl+Return Ctrl+Enter", "check")
        add("Approve A&ll…", page.approve_all, "Ctrl+Shift+A", "check-all")
        menu.addSeparator()
        add("&Why This Suggestion…", page.explain, "Ctrl+I")
        add("Find S&hared Passages…", page.find_copying)
        add("Most in Need of a Look &First", page.order_by_need, "Ctrl+Shift+J", "sort-variant")
        menu.addSeparator()
        add("Next &Unreviewed", page.next_unreviewed, "Ctrl+J")
        add("&Next Pupil", partial(page.step, 1), "Alt+Down")
        add("&Previous Pupil", partial(page.step, -1), "Alt+Up")
        menu.addSeparator()
        add("Write a &Comment", page.comments.box.setFocus, "Ctrl+T")
        add("Comment on Passa&ge…", page.comment_on_passage, "Ctrl+K")
        add("Paste Te&xt…", page.paste_text, "Ctrl+Shift+V")
        menu.addSeparator()
        add("Mark as &Missing", partial(page.set_absence, Status.MISSING), "Ctrl+Shift+M")
        add("Mark as &Excused", partial(page.set_absence, Status.EXCUSED), "Ctrl+Shift+E")
        add("Neither Missing nor Excused", partial(page.set_absence, ""))
        menu.addSeparator()
        add("Save the &Record of This Grade…", self._window.commands.grade_record)

    def _scoring(self, menu: QMenu) -> None:
        do, add = self._window.commands, partial(self._add, menu)
        add("&Score", do.score, "F5", "play-circle-outline", IN_ASSIGNMENT)
        add("&Adjust Starter Suggestions…", do.adjust, needs=IN_ASSIGNMENT)
        menu.addSeparator()
        add(
            "&Learn My Marking…",
            self._window.assignment.learn,
            "Ctrl+L",
            "school-outline",
            IN_ASSIGNMENT,
        )
        add("&Teach a Scorer…", do.teach, "Ctrl+Shift+L")
        add("Scorer Li&brary…", do.library)
        menu.addSeparator()
        self._choice(menu.addMenu("&Device"), "device", {"auto": "Automatic"} | DEVICE_NAMES)

    def _view(self, menu: QMenu) -> None:
        def resize(points: int) -> None:
            self._session.change_setting(
                "text_size", min(max(self._session.setting("text_size") + points, 8), 32)
            )

        for place, text in enumerate(("&Marking Desk", "&Class Charts")):
            turn = partial(self._window.assignment.tabs.setCurrentIndex, place)
            self._add(menu, text, turn, f"Ctrl+{place + 1}", needs=IN_ASSIGNMENT)
        menu.addSeparator()
        self._switch(menu, "Show &Where the Model Looked", "highlights", "Ctrl+Shift+W")
        self._switch(menu, "&Hide Names", "hide_names", "Ctrl+Shift+H")
        self._switch(menu, "Show A&rchived", "show_archived")
        menu.addSeparator()
        self._add(menu, "&Larger Text", partial(resize, 1), "Ctrl++ Ctrl+=")
        self._add(menu, "&Smaller Text", partial(resize, -1), "Ctrl+-")
        self._choice(
            menu.addMenu("&Appearance"),
            "appearance",
            {"system": "Follow the System", "light": "Light", "dark": "Dark"},
        )
