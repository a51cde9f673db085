"""The marking desk: submissions, the selected text and its marks, side by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QScrollArea, QSplitter, QWidget

from aesdesk.actions import commenting, copying, explaining, importing, marking
from aesdesk.grading import results
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.records import Submission
from aesdesk.gui import messages
from aesdesk.gui.marking.comments import Comments, TextDialog, bank_button
from aesdesk.gui.marking.copying import CopyingDialog
from aesdesk.gui.marking.marks_panel import MarksPanel
from aesdesk.gui.marking.reader import Reader
from aesdesk.gui.marking.table import Showing, SubmissionTable
from aesdesk.gui.marking.why import WhyDialog
from aesdesk.gui.session import Session
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.widgets import button, column, label, named, panel
from trainer.errors import UserError
from trainer.job import Job


class MarkingPage(QWidget):
    all_marked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._do: Callable[..., object] = session.do
        self._showing: Showing | None = None
        self._picked: Sequence[int] = ()
        self.search = named(QLineEdit(clearButtonEnabled=True), "Search")
        self.search.setPlaceholderText("Search names, ids and texts")
        self.search.textChanged.connect(self._fill)
        self.table, self.reader, self.marks = (
            SubmissionTable(),
            Reader(session),
            MarksPanel(session),
        )
        self.comments = Comments(session, self.comment_on_passage)
        self._nothing = label("Nobody matches the search.", "muted")
        self.table.moved.connect(self._moved)
        self.marks.completed.connect(self.next_unreviewed)
        self.accept_button = button("Accept suggestion", self.accept, "primary")
        self.accept_button.setToolTip(
            "Make the suggestion your mark, and go to the next (Ctrl+Enter)"
        )

        self.why_button = button("Why this suggestion?", self.explain, "link")

        self._side = QScrollArea(widgetResizable=True)
        side = column(
            self.marks, self.accept_button, self.why_button, self.comments, self.marks.outputs, None
        )
        side.setContentsMargins(4, 0, 2, 0)
        side.setSpacing(10)
        self._side.setWidget(panel(side))
        self._side.setMinimumWidth(265)
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        for part in (
            panel(column(self.search, self.table, self._nothing)),
            self.reader,
            self._side,
        ):
            self.splitter.addWidget(part)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([330, 430, 270])
        self.setLayout(column(self.splitter))

    def show_book(self, book: Gradebook, picked: Sequence[int] = ()) -> None:
        """With `picked`, only those submissions are shown, and without their suggestions."""
        before = self._showing
        moved = before is None or (before.book.assignment.id, before.book.class_names) != (
            book.assignment.id,
            book.class_names,
        )
        if moved or picked != self._picked:
            self.table.put_in_order(picked)
            self.search.blockSignals(True)
            self.search.clear()
            self.search.blockSignals(False)
        self._showing = Showing(book, self._session.setting("hide_names"))
        self._picked = picked
        self._fill()

    def save_typing(self) -> bool:
        self.comments.save_typing()
        return self.marks.save_typing()

    def current(self) -> tuple[Gradebook, Submission]:
        if not self.save_typing():
            raise UserError("Correct the mark that you were typing, or empty its box.")
        if self._showing is None or (submission := self.table.current()) is None:
            raise UserError("Choose a pupil in the table first.")
        return self._showing.book, submission

    def accept(self) -> None:
        book, submission = self.current()
        if not self._picked:
            self._session.do(marking.accept, book, [submission])
        book, submission = self.current()
        if results.needs_review(submission, book.rubric):
            self.marks.focus_first_open()
        else:
            self.next_unreviewed()

    def next_unreviewed(self) -> None:
        if not self.save_typing() or self._showing is None:
            return
        rows, after = list(self.table.rows), self.table.currentIndex().row() + 1
        following = results.next_to_review(rows[after:] + rows[:after], self._showing.book.rubric)
        if following is None:
            self._session.said.emit("Everything here is marked.")
            self.all_marked.emit()
        else:
            self.table.select(following.id)
            self.marks.focus_first_open()

    def step(self, rows: int) -> None:
        if self.save_typing() and 0 <= (place := self.table.currentIndex().row() + rows) < len(
            self.table.rows
        ):
            self.table.select(self.table.rows[place].id)

    def approve_all(self) -> None:
        plan = marking.plan_approval(self._session.workspace, book := self.current()[0], Job())
        flagged = f" {plan.flagged} flagged will be left for you to read." if plan.flagged else ""
        if self._picked or not plan.chosen:
            raise UserError("There are no suggestions to approve." + flagged)
        question = (
            f"Make {len(plan.chosen)} suggestions your marks? "
            f"You have never opened {plan.never_opened} of them.{flagged}"
        )
        messages.insist(self, question, f"Approve {len(plan.chosen)}")
        self._session.do(marking.accept, book, plan.chosen)

    def order_by_need(self) -> None:
        book = self.current()[0]
        if self._picked:
            raise UserError("Finish marking the picked work first, or press Stop.")
        self.table.put_in_order(
            [s.id for s in results.most_in_need(book.submissions, book.suggester)]
        )
        self._fill()
        self.table.select(self.table.rows[0].id)
        self._session.said.emit("Work most in need of a look is now first.")

    def explain(self) -> None:
        (book, submission), session = self.current(), self._session
        assert self._showing
        if self._picked or not book.suggester.suggest(submission.outputs):
            raise UserError("There is no suggestion here to explain.")
        work = partial(explaining.explain, session.workspace, session.worker, book, submission)
        explanation = wait_for(self, "Finding what moved the score", work)
        all_classes = replace(self._showing, book=session.workspace.gradebook(book.assignment.id))
        texts, size = session.workspace.texts(book.assignment.id), session.setting("text_size")
        WhyDialog(self, all_classes, submission, texts, explanation, size).exec()

    def find_copying(self) -> None:
        assignment, session = self.current()[0].assignment, self._session
        assert self._showing
        work = partial(copying.find_copying, session.workspace, assignment)
        pairs, compared = wait_for(self, "Looking for shared passages", work)
        if pairs:
            CopyingDialog(self, self._showing, pairs, compared, session.setting("text_size")).exec()
        else:
            messages.tell(self, f"No two of the {compared:,} pieces share long passages.")

    def set_absence(self, absence: str) -> None:
        self._session.do(marking.set_absence, self.current()[1], absence)

    def paste_text(self) -> None:
        save = partial(self._do, importing.paste_text, self.current()[1])
        TextDialog(
            self,
            "Paste text",
            "This becomes the version that counts. Any earlier one is kept.",
            save,
        ).exec()

    def comment_on_passage(self) -> None:
        submission, (start, end) = self.current()[1], self.reader.text.selected_span()
        if start == end:
            raise UserError("Select a passage of the text first.")
        save = partial(self._do, commenting.add_note, submission, start, end)
        dialog = TextDialog(
            self, "Comment on a passage", f"“{self.reader.text.textCursor().selectedText()}”", save
        )
        dialog.buttons.addButton(
            bank_button(self._session, dialog.box), QDialogButtonBox.ButtonRole.ResetRole
        )
        dialog.exec()

    def _fill(self) -> None:
        if self._showing is None:
            return
        showing = self._showing
        rows = [s for s in showing.book.submissions if not self._picked or s.id in self._picked]
        if wanted := self.search.text().strip().casefold():
            texts = self._session.workspace.texts(showing.book.assignment.id)

            def haystack(s: Submission) -> str:
                ids = "" if showing.hide_names else f"{s.pupil.school_id} {s.pupil.email}"
                return f"{showing.name(s)} {ids} {texts.get(s.version_id or 0, '')}".casefold()

            rows = [submission for submission in rows if wanted in haystack(submission)]
        self.table.fill(showing, rows)
        self._nothing.setVisible(not rows)
        self._show_current()

    def _moved(self) -> None:
        self.save_typing()
        self._show_current()

    def _show_current(self) -> None:
        showing, submission = self._showing, self.table.current()
        for part in (self.reader, self._side):
            part.setEnabled(submission is not None)
        if showing is None or submission is None:
            self.reader.clear()
            return
        work = self._session.workspace.work(showing.book, submission.id)
        marking.note_opened(self._session.workspace, work.submission)
        submission.opened = True
        self.reader.show_work(showing, work)
        self.marks.show_marks(showing, work.submission)
        self.comments.show_comments(work)
        self.accept_button.setVisible(not showing.book.blind)
        self.why_button.setVisible(not showing.book.blind and bool(submission.outputs))
        self.accept_button.setEnabled(bool(showing.book.acceptable(work.submission)))
