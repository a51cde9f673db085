"""The selected piece of work: its text, where the model looked, its flags and its source."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QSizePolicy, QSplitter, QWidget

from aesdesk.actions import feedback, marking
from aesdesk.grading.flags import reason
from aesdesk.grading.gradebook import Work
from aesdesk.gui import theme
from aesdesk.gui.marking.table import Showing
from aesdesk.gui.marking.text_view import Marking, TextView
from aesdesk.gui.messages import guarded
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import button, column, empty, label, named, panel, row
from trainer.encoder.highlights import shades, top_words
from trainer.findings.finding import Family
from trainer.text.words import word_spans


class Reader(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._work: Work | None = None
        self.name, self._facts = label(role="heading", wrap=False), label(role="muted", wrap=False)
        self._facts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.name.setMaximumWidth(240)
        self.versions = named(QComboBox(), "The version that counts")
        self.versions.activated.connect(guarded(self, self._choose_version))
        self._flags = column()
        self.text, self.source = TextView("The pupil's text"), TextView("The source text")
        self.text.setPlaceholderText(
            "Nothing handed in. You can still type marks for work on paper, or choose "
            "Marking > Paste Text."
        )
        self._source_box = panel(column(label("Source text", "muted"), self.source))
        texts = QSplitter(Qt.Orientation.Vertical)
        texts.addWidget(self.text)
        texts.addWidget(self._source_box)

        self.switch = QCheckBox("Where the model looked")
        self.switch.setToolTip("Attention shows where the model looked, not what earned the mark.")
        self.switch.clicked.connect(
            lambda on: session.change_setting("layer", "attention" if on else "nothing")
        )
        self._legend, self.top_words = QLabel(), label(role="muted")
        self._footer = panel(column(row(self.switch, None, self._legend), self.top_words))
        self.setLayout(
            column(
                row(self.name, self._facts, self.versions, grow=self._facts),
                self._flags,
                texts,
                self._footer,
                grow=texts,
            )
        )

    def show_work(self, showing: Showing, work: Work) -> None:
        self._work, submission, book = work, work.submission, showing.book
        self.name.setText(showing.name(submission))
        facts = (
            "" if showing.hide_names else submission.pupil.shown_id,
            book.class_names[submission.pupil.class_id] if len(book.class_names) > 1 else "",
            f"{submission.words:,} words" if work.text else "",
        )
        self._facts.setText(" · ".join(filter(None, facts)))
        self.versions.clear()
        for number, version in enumerate(work.versions, start=1):
            counts = " (counts)" if version.id == submission.version_id else ""
            self.versions.addItem(f"Version {number} of {len(work.versions)}{counts}", version.id)
        self.versions.setCurrentIndex(self.versions.findData(submission.version_id))
        self.versions.setVisible(len(work.versions) > 1)

        empty(self._flags)
        for flag in work.found(Family.FLAG):
            words = label(f"{flag.kind[0].upper()}{flag.kind[1:]}. {reason(flag)}")
            dismiss = button(
                "Dismiss",
                partial(self._session.do, feedback.dismiss, book, submission, [flag]),
                "link",
            )
            self._flags.addWidget(panel(row(words, dismiss, grow=words, margin=6), "caution"))

        size, wanted = (
            self._session.setting("text_size"),
            self._session.setting("layer") != "nothing",
        )
        attention = work.attention if wanted and not showing.book.blind else []
        self.text.show_text(work.text, _markings(work, attention), size)
        self.source.show_text(book.assignment.source, (), size - 1)
        self._source_box.setVisible(bool(book.assignment.source))
        self._footer.setVisible(bool(work.attention) and not showing.book.blind)
        self.switch.setChecked(wanted)
        swatches = "".join(
            f'<span style="background: {c}">{"&nbsp;" * 5}</span>' for c in theme.current().shades
        )
        self._legend.setText(f"less {swatches} <b>more</b>" if attention else "")
        self.top_words.setText(
            "Top words: " + ", ".join(top_words(work.text, attention, 8)) if attention else ""
        )
        self.top_words.setVisible(bool(attention))

    def clear(self) -> None:
        self._work = None
        empty(self._flags)
        self.text.show_text("", (), self._session.setting("text_size"))
        for part in (self.name, self._facts, self.top_words):
            part.clear()

    def _choose_version(self) -> None:
        if self._work:
            self._session.do(
                marking.choose_version, self._work.submission, self.versions.currentData()
            )


def _markings(work: Work, attention: list[float]) -> list[Marking]:
    levels = shades(attention, len(theme.current().shades))
    shaded = zip(word_spans(work.text), levels, strict=False)
    return [
        *(Marking(start, end, "shade", level) for (start, end), level in shaded if level),
        *(
            Marking(start, end, "flag")
            for flag in work.found(Family.FLAG)
            for start, end in flag.spans
        ),
        *(Marking(note.start, note.end, "note") for note in work.notes),
    ]
