"""The menu bar, which each file of commands adds its entries to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from aesdesk.gui import theme
from aesdesk.gui.messages import guarded
from aesdesk.gui.window.frame import Frame

ANYWHERE, IN_CLASS, IN_ASSIGNMENT = range(3)
_TITLES = (
    "&File",
    "&Edit",
    "&Class",
    "&Marking",
    "Feed&back",
    "&Scoring",
    "&Department",
    "&View",
    "&Help",
)


class Menus:
    def __init__(self, window: Frame) -> None:
        self.window = window
        self.actions: dict[str, QAction] = {}
        self.menus = {t.replace("&", ""): window.menuBar().addMenu(t) for t in _TITLES}
        self.needs: dict[QAction, int] = {}
        self.icons: dict[QAction, str] = {}
        self.settings: dict[QAction, tuple[str, object]] = {}
        self._drawn_for: theme.Theme | None = None

    def section(self, title: str, needs: int = ANYWHERE) -> "Section":
        """A new group of entries at the end of a menu."""
        menu = self.menus[title]
        if not menu.isEmpty():
            menu.addSeparator()
        return Section(self, menu, needs)

    def refresh(self) -> None:
        session, depth = self.window.session, sum(map(bool, self.window.place))
        database = session.workspace.database
        for action, needed in self.needs.items():
            action.setEnabled(depth >= needed)
        for verb, name in (("Undo", database.undo_name), ("Redo", database.redo_name)):
            self.actions[verb].setText(f"&{verb} {name.replace('&', '&&')}".strip())
            self.actions[verb].setEnabled(bool(name))
        for action, (name, value) in self.settings.items():
            action.setChecked(session.setting(name) == value)
        if self._drawn_for is not theme.current():
            self._drawn_for = theme.current()
            for action, name in self.icons.items():
                action.setIcon(theme.icon(name))


@dataclass(frozen=True)
class Section:
    menus: Menus
    menu: QMenu
    needs: int

    def add(
        self,
        text: str,
        command: Callable[[], object],
        keys: str = "",
        icon: str = "",
        needs: int = ANYWHERE,
        saves_first: bool = True,
    ) -> QAction:
        """What is being typed is saved first, and the command does not run if it cannot be."""
        menus = self.menus

        def run() -> None:
            if saves_first:
                menus.window.save_typing()
            command()

        action = self.menu.addAction(text)
        action.setShortcuts(list(dict.fromkeys(QKeySequence(each) for each in keys.split())))
        action.triggered.connect(guarded(menus.window, run))
        menus.actions[text.replace("&", "").removesuffix("…")] = action
        menus.needs[action] = max(needs, self.needs)
        if icon:
            menus.icons[action] = icon
        return action

    def switch(self, text: str, setting: str, keys: str = "", icon: str = "") -> None:
        session = self.menus.window.session

        def turn() -> None:
            session.change_setting(setting, not session.setting(setting))

        self._tie(self.add(text, turn, keys, icon, saves_first=False), setting, True)

    def choice(self, title: str, setting: str, options: dict[str, str]) -> None:
        inner = Section(self.menus, self.menu.addMenu(title), self.needs)
        group = QActionGroup(inner.menu)
        for value, text in options.items():
            choose = partial(self.menus.window.session.change_setting, setting, value)
            self._tie(group.addAction(inner.add(text, choose, saves_first=False)), setting, value)

    def _tie(self, action: QAction, setting: str, value: object) -> None:
        action.setCheckable(True)
        self.menus.settings[action] = setting, value
