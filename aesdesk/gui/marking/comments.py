"""The comments on a whole piece: those drafted for the teacher, and the teacher's own."""

from functools import partial
from math import inf
from time import monotonic

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QWidget

from aesdesk.actions import commenting, feedback, marking
from aesdesk.grading.drafting.drafts import Draft
from aesdesk.grading.feedback import HEADINGS, drafts_of
from aesdesk.grading.gradebook import Work
from aesdesk.grading.showing import Showing
from aesdesk.gui.marking.typing import SavingBox
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import button, column, label, panel, row, set_role

_GLANCE = 3  # seconds, without which a draft has not been read


class _DraftRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.draft: Draft | None = None
        self.heading, self.box = label(role="small", wrap=False), SavingBox("Drafted comment")
        self.box.setPlaceholderText("Removed. Type your own, or leave it empty.")
        self.remove = button("✕", self._remove, "link")
        self.remove.setAccessibleName("Remove this draft")
        self.remove.setToolTip("Remove this draft")
        self.remove.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)

    def arrange(self, wide: bool) -> None:
        """The heading goes beside the box if there is room, or else above it."""
        self._grid.addWidget(self.heading, 0, 0)
        self._grid.addWidget(self.remove, 0, 2)
        self._grid.addWidget(self.box, *((0, 1, 1, 1) if wide else (1, 0, 1, 3)))
        self._grid.setColumnStretch(1, 1)
        self.heading.setMinimumWidth(self.fontMetrics().horizontalAdvance("Next step · approved"))

    def _remove(self) -> None:
        self.box.clear()
        self.box.save_typing()


def _matter(draft: Draft) -> object:
    """The same for a draft that only quotes another level of the rubric."""
    return draft.place, draft.span


class Tray(QScrollArea):
    """Holds the drafts under the text, and takes no more than a third of the window."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.contents = column()
        self.setWidget(panel(self.contents))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().eventFilter(watched, event)

    def minimumSizeHint(self) -> QSize:
        return QSize()

    def sizeHint(self) -> QSize:
        return QSize(0, min(self.contents.sizeHint().height(), self.window().height() // 3))


class Comments(QWidget):
    pointed = Signal(object, bool)  # the span of the draft being edited, and whether to scroll

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows = [_DraftRow() for _ in range(3)]
        self.box, self.problem = SavingBox("Your comment for the pupil", 48), label(role="warning")
        self.bank_button = button(
            "Comment bank", partial(session.asked.emit, "Comment Bank"), "link"
        )
        self.bank_button.setToolTip("Ctrl+B")
        self.bank_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.boxes = [*(each.box for each in self.rows), self.box]
        for box in self.boxes:
            box.failed.connect(self._show_problem)
        for each in self.rows:
            each.box.entered.connect(partial(self._point, each))
        own = column(row(label("Your comment", "small"), None, self.bank_button), self.box)
        own.setSpacing(0)
        self._drafts, self.tray = panel(drafts := column(*self.rows)), Tray()
        drafts.setSpacing(3)
        self._layout = column(own, self.problem)
        self.setLayout(self._layout)
        self._in_tray: bool | None = None
        self._version_id: int | None = None
        self._appeared: dict[object, float] = {}  # when each of this piece's drafts came into view
        self.unread: set[object] = set()
        self.problem.hide()

    def place_drafts(self, in_tray: bool) -> None:
        if in_tray != self._in_tray:
            self._in_tray = in_tray
            (self.tray.contents if in_tray else self._layout).insertWidget(0, self._drafts)
            self.tray.setVisible(in_tray)
            for each in self.rows:
                each.arrange(wide=in_tray)

    def show_comments(self, showing: Showing, work: Work) -> None:
        submission, ready = work.submission, self._session.ready
        self.box.show_words(
            submission.comment,
            showing.text(submission.comment),
            ready(marking.set_comment, submission),
        )
        self.show_drafts(showing, work)
        if not any(box.unsaved for box in self.boxes):
            self.problem.hide()

    def show_drafts(self, showing: Showing, work: Work) -> None:
        drafts = drafts_of(showing.book, work, commenting.bank(self._session.workspace))
        approved = work.approval.drafts if work.approval else []
        self._note_arrivals(work, drafts)
        for place, each in enumerate(self.rows):
            if each.box.unsaved:
                continue
            each.draft = draft = drafts[place] if place < len(drafts) else None
            each.setVisible(draft is not None)
            if draft:
                state = "yours" if draft.edited else "approved" if draft in approved else "draft"
                if not draft.edited and _matter(draft) in self.unread:
                    state = "new"
                each.heading.setText(f"{HEADINGS[draft.kind]} · {state}")
                each.remove.setEnabled(bool(draft.text))
                set_role(each.box, state if state in ("draft", "new") else "own")
                save = self._session.ready(feedback.edit_draft, work.submission, draft)
                each.box.show_words(draft.text, showing.text(draft.text), save)
                if each.box.hasFocus():  # saving an edit draws the text again, unshaded
                    self.pointed.emit(draft.span, False)

    def note_unread(self) -> bool:
        """Whether a draft has only just taken another's place. Each counts once, and is labelled."""
        recent = {matter for matter, at in self._appeared.items() if monotonic() - at < _GLANCE}
        shown = {_matter(each.draft) for each in self.rows if each.draft and not each.draft.edited}
        self._appeared, self.unread = dict.fromkeys(self._appeared, -inf), recent & shown
        return bool(self.unread)

    def focus_next_draft(self) -> None:
        shown = [box for box in self.boxes if box.isVisible()]
        focused = next((at for at, box in enumerate(shown) if box.hasFocus()), -1)
        if shown:
            shown[(focused + 1) % len(shown)].setFocus()

    def _note_arrivals(self, work: Work, drafts: list[Draft]) -> None:
        """A piece's first drafts are read with its text. Those that come later need time."""
        if work.submission.version_id != self._version_id:
            self._version_id, self._appeared, self.unread = work.submission.version_id, {}, set()
        now = monotonic() if self._appeared else -inf
        read = {matter: at for matter, at in self._appeared.items() if at == -inf}
        self._appeared = read | {m: self._appeared.get(m, now) for m in map(_matter, drafts)}

    def _point(self, each: _DraftRow) -> None:
        self.pointed.emit(each.draft and each.draft.span, True)

    def _show_problem(self, words: str) -> None:
        self.problem.setText(words)
        self.problem.show()
