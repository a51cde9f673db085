"""Why a suggestion is what it is: the sentences that moved it, plain facts, and marked work like it."""

from PySide6.QtWidgets import QLabel, QSplitter, QTabWidget, QWidget

from aesdesk.grading import results
from aesdesk.grading.reasons import fact_in_words, notable_sentences
from aesdesk.grading.records import Submission
from aesdesk.grading.showing import Showing
from aesdesk.gui import theme
from aesdesk.gui.importing.columns import column_box
from aesdesk.gui.marking.text_view import Marking, TextView
from aesdesk.gui.widgets import Dialog, column, label, named, panel, row
from trainer.marks.scales import show
from trainer.scoring.explanation import Explanation


class WhyDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        showing: Showing,
        submission: Submission,
        texts: dict[int, str],
        explanation: Explanation,
        size: int,
    ) -> None:
        super().__init__(parent, "Why this suggestion")
        self._showing, self._submission, self._texts = showing, submission, texts
        self._explanation, self._size, book = explanation, size, showing.book
        self._criteria = [c for c in book.rubric.criteria if c.key in book.suggester.links]
        self.criterion, self._title = column_box("Criterion"), label(role="title")
        self.criterion.addItems([criterion.name for criterion in self._criteria])
        self.criterion.setMinimumWidth(200)
        self.text, self.facts = TextView("The pupil's text"), label()
        now = theme.current()
        legend = QLabel(
            f'<span style="background: {now.good_tint}"><b>&nbsp;Raised it&nbsp;</b></span> &nbsp; '
            f'<span style="background: {now.bad_tint}"><i>&nbsp;Lowered it&nbsp;</i></span> &nbsp; '
            "against other sentences of their length"
        )

        self.anchor, self.anchor_text = column_box("Work that you marked"), TextView("Its text")
        self.anchor_text.setPlaceholderText(
            "Once you have typed marks for other work, the nearest in quality shows here."
        )
        self.tabs = named(QTabWidget(), "To compare with")
        self.tabs.addTab(panel(column(self.anchor, self.anchor_text)), "Like it, marked by you")
        self.source = TextView("The source text")
        if source := book.assignment.source:
            self.source.show_text(
                source, [Marking(*span, "shared") for span in explanation.left_out], size - 1
            )
            key = label(
                "Shaded here: left out of the summary. Wavy line in the summary: lifted from here.",
                "muted",
            )
            self.tabs.insertTab(0, panel(column(key, self.source)), "Source")
            self.tabs.setCurrentIndex(0)

        self._facts_box = panel(column(self.facts, margin=10), "notice")
        halves = QSplitter(childrenCollapsible=False, handleWidth=12)
        halves.addWidget(panel(column(self.text, legend, grow=self.text)))
        halves.addWidget(panel(column(self._facts_box, self.tabs, grow=self.tabs)))
        halves.setSizes([560, 500])
        self.lay_out(row(self._title, self.criterion, grow=self._title), halves, grow=halves)
        self.criterion.setVisible(len(self._criteria) > 1)
        self.criterion.currentIndexChanged.connect(self._show_criterion)
        self.anchor.currentIndexChanged.connect(self._show_anchor)
        self._show_criterion()
        self.resize(1100, 640)

    def _show_criterion(self) -> None:
        criterion, showing = self._criteria[self.criterion.currentIndex()], self._showing
        submission, suggester = self._submission, showing.book.suggester
        suggested = show(suggester.suggest(submission.outputs)[criterion.key])
        self._title.setText(
            f"Why {suggested} out of {show(criterion.scale.high)} for {showing.name(submission)}"
        )
        markings = [
            Marking(*span, "raised" if marks > 0 else "lowered")
            for span, marks in notable_sentences(self._explanation, suggester, criterion)
        ]
        markings += [Marking(*span, "flag") for span in self._explanation.lifted]
        self.text.show_text(self._texts[submission.version_id or 0], markings, self._size)
        facts = [fact_in_words(fact, suggester, criterion) for fact in self._explanation.facts]
        self.facts.setText("\n".join(facts))
        self._facts_box.setVisible(bool(facts))

        self.anchor.clear()
        for other in results.anchors(submission, showing.book.submissions, suggester, criterion):
            mark = show(other.marks[criterion.key].value)
            self.anchor.addItem(f"You gave {mark} to {showing.name(other)}", other.version_id)
        self.anchor.setVisible(bool(self.anchor.count()))

    def _show_anchor(self) -> None:
        self.anchor_text.show_text(
            self._texts.get(self.anchor.currentData(), ""), (), self._size - 1
        )
