"""Entering a date, and settling what a file's dates mean."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import cast

from PySide6.QtCore import QDate, QDateTime, QTime, QTimeZone
from PySide6.QtWidgets import QCheckBox, QComboBox, QDateTimeEdit, QWidget

from aesdesk.grading.deadlines import day_in_words, moment_in_words
from aesdesk.grading.entries import Entry
from aesdesk.gui.widgets import label, named, row, set_role
from aesdesk.intake.times import Reading, read_times
from trainer.errors import UserError


def end_of_day(days_from_now: int) -> datetime:
    return datetime.combine(date.today() + timedelta(days=days_from_now), time(23, 59))


class MomentBox(QWidget):
    """A date and a time, or none while the box before them is not ticked."""

    def __init__(self, name: str, moment: datetime | None, usual: datetime, tick: str = "") -> None:
        super().__init__()
        self.wanted = named(QCheckBox(tick), tick or f"Set: {name}")
        self.edit = named(QDateTimeEdit(calendarPopup=True), name)
        self.edit.setEnabled(False)
        # A zone with no summer time, so that Qt leaves every time as it was given.
        self.edit.setTimeZone(QTimeZone.utc())
        self.edit.setDisplayFormat("d MMM yyyy  HH:mm")
        self.edit.setDateRange(QDate(2000, 1, 1), QDate(2099, 12, 31))
        self.wanted.toggled.connect(self.edit.setEnabled)
        self.show_moment(moment or usual)
        self.wanted.setChecked(moment is not None)
        self.setFocusProxy(self.wanted)
        self.setLayout(row(self.wanted, self.edit, None))

    def show_moment(self, moment: datetime) -> None:
        self.wanted.setChecked(True)
        day = QDate(moment.year, moment.month, moment.day)
        self.edit.setDateTime(QDateTime(day, QTime(moment.hour, moment.minute), QTimeZone.utc()))

    def moment(self) -> datetime | None:
        if not self.wanted.isChecked():
            return None
        day, clock = self.edit.date().toPython(), self.edit.time().toPython()
        return datetime.combine(cast(date, day), cast(time, clock))


class TimesQuestion(QWidget):
    """Says which times a file has, and asks where day and month could be either way round."""

    def __init__(self) -> None:
        super().__init__()
        self._stamps: list[str] = []
        self._times = read_times(())
        self.about, self.meaning = label(), named(QComboBox(), "What the date means")
        self.meaning.setPlaceholderText("Choose…")
        self.meaning.currentIndexChanged.connect(self._describe)
        self.setLayout(row(self.about, self.meaning, grow=self.about))
        self.hide()

    def show_entries(self, entries: Sequence[Entry]) -> None:
        stamps = [stamp for entry in entries for stamp in entry.stamps.values() if stamp]
        if stamps != self._stamps:
            self._stamps, self._times = stamps, read_times(stamps)
            self.meaning.clear()
            if doubtful := self._times.doubtful:
                days = [day_in_words(reading[doubtful]) for reading in self._times.readings]
                self.meaning.addItems([*days, "Leave the times out"])
            self._describe()

    def times(self) -> Reading:
        times, chosen = self._times, self.meaning.currentIndex()
        if times.doubtful and chosen < 0:
            self.meaning.setFocus()
            one, other = map(self.meaning.itemText, (0, 1))
            raise UserError(f"Is “{times.doubtful[:40]}” {one} or {other}? Choose one first.")
        return [*times.readings, {}][max(chosen, 0)]

    def _describe(self) -> None:
        times, said = self._times, []
        asking = bool(times.doubtful) and self.meaning.currentIndex() < 0
        if asking:
            said.append(f"Day and month could be either way round. “{times.doubtful[:40]}” is:")
        elif moments := sorted(self.times().values()):
            ends = dict.fromkeys(map(moment_in_words, (moments[0], moments[-1])))
            moved = ", changed to this computer's time zone" * times.zoned
            said.append(f"Handed in: {' to '.join(ends)}{moved}.")
        if times.unread:
            said.insert(
                0, f"Times such as “{times.unread[0][:40]}” cannot be read, and are left out."
            )
        self.about.setText(" ".join(said))
        set_role(self.about, "warning" if asking or times.unread else "muted")
        self.meaning.setVisible(bool(times.doubtful))
        self.setVisible(bool(said or times.doubtful))
