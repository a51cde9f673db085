"""The comments on a whole piece: those drafted for the teacher, and the teacher's own."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from aesdesk.actions import commenting, feedback, marking
from aesdesk.grading.drafting.drafts import Draft
from aesdesk.grading.feedback import HEADINGS, drafts_of
from aesdesk.grading.gradebook import Work
from aesdesk.grading.showing import Showing
from aesdesk.gui.marking.typing import SavingBox
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import ShortLabel, button, column, label, row, set_role


class _DraftRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.draft: Draft | None = None
        self.heading, self.box = ShortLabel("small"), SavingBox("Drafted comment")
        self.box.setPlaceholderText("Removed. Type your own, or leave it empty.")
        self.remove = button("Remove", self._remove, "link")
        self.remove.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = column(row(self.heading, self.remove, grow=self.heading), self.box)
        layout.setSpacing(0)
        self.setLayout(layout)

    def _remove(self) -> None:
        self.box.clear()
        self.box.save_typing()


class Comments(QWidget):
    pointed = Signal(object)  # the span that the draft being edited is about, or None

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
        layout = column(*self.rows, own, self.problem)
        layout.setSpacing(3)
        self.setLayout(layout)
        self.problem.hide()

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
        for place, each in enumerate(self.rows):
            if each.box.unsaved:
                continue
            each.draft = draft = drafts[place] if place < len(drafts) else None
            each.setVisible(draft is not None)
            if draft:
                state = "yours" if draft.edited else "approved" if work.approval else "draft"
                each.heading.setText(f"{HEADINGS[draft.kind]} · {state}")
                each.remove.setEnabled(bool(draft.text))
                set_role(each.box, "draft" if state == "draft" else "own")
                save = self._session.ready(feedback.edit_draft, work.submission, draft)
                each.box.show_words(draft.text, showing.text(draft.text), save)

    def focus_next_draft(self) -> None:
        shown = [box for box in self.boxes if box.isVisible()]
        focused = next((at for at, box in enumerate(shown) if box.hasFocus()), -1)
        if shown:
            shown[(focused + 1) % len(shown)].setFocus()

    def _point(self, each: _DraftRow) -> None:
        self.pointed.emit(each.draft and each.draft.span)

    def _show_problem(self, words: str) -> None:
        self.problem.setText(words)
        self.problem.show()
