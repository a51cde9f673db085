"""A pupil's text, with shading and underlines at the right places."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextEdit

from aesdesk.gui import theme
from trainer.text.words import Span

# Qt looks for a word's end afresh on each line that the word fills.
_ENDLESS_WORD = re.compile(r"(?<!\S)\S{400}")


@dataclass(frozen=True)
class Marking:
    start: int
    end: int
    kind: str  # one of those in `_format`
    level: int = 0  # for a shade or a part, from 1


class TextView(QTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._shown: tuple[str, Sequence[Marking], int] = ("", (), 0)
        self._theme: theme.Theme | None = None
        self._wide: list[int] = []
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(14)

    def show_text(self, text: str, markings: Sequence[Marking], size: int) -> None:
        if (shown := (text, markings, size)) == self._shown and self._theme is theme.current():
            return
        scroll = self.verticalScrollBar().value() if text == self._shown[0] else 0
        self._shown, self._theme = shown, theme.current()
        # Qt counts UTF-16 units, in which an emoji is two.
        self._wide = [at for at, character in enumerate(text) if ord(character) > 0xFFFF]
        modes, endless = QTextOption.WrapMode, _ENDLESS_WORD.search(text)
        self.clear()
        self.setWordWrapMode(modes.WrapAnywhere if endless else modes.WrapAtWordBoundaryOrAnywhere)
        self.setCurrentCharFormat(QTextCharFormat())
        self.setPlainText(text)

        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        spacing, plain = QTextBlockFormat(), QTextCharFormat()
        spacing.setLineHeight(118, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        plain.setFontPointSize(size)
        cursor.mergeBlockFormat(spacing)
        cursor.setCharFormat(plain)
        for marking in markings:
            cursor.setPosition(self._units(marking.start))
            cursor.setPosition(self._units(marking.end), QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(_format(marking))
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(scroll)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # The system may turn dark at dusk, while a dialog is open.
        if event.type() == QEvent.Type.StyleChange and self._theme:
            self.show_text(*self._shown)

    def selected_span(self) -> tuple[int, int]:
        cursor = self.textCursor()
        return self._characters(cursor.selectionStart()), self._characters(cursor.selectionEnd())

    def cursor_over(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._units(span[0]))
        cursor.setPosition(self._units(span[1]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def rect_at(self, position: int) -> QRect:
        return self.cursorRect(self.cursor_over((position, position)))

    def position_at(self, point: QPoint) -> int:
        return self._characters(self.cursorForPosition(point).position())

    def _characters(self, units: int) -> int:
        return units - sum(at + count < units for count, at in enumerate(self._wide))

    def _units(self, position: int) -> int:
        return position + bisect_left(self._wide, position)


def _format(marking: Marking) -> QTextCharFormat:
    made, now = QTextCharFormat(), theme.current()
    if marking.kind == "shade":
        made.setBackground(QColor(now.shades[marking.level - 1]))
        if marking.level == len(now.shades):
            made.setFontWeight(QFont.Weight.Bold)
    elif marking.kind == "part":
        made.setBackground(QColor(now.part_tints[marking.level - 1]))
    elif marking.kind == "note":
        made.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
        made.setUnderlineColor(QColor(now.accent))
    elif marking.kind == "error":
        made.setBackground(QColor(now.bad_tint))
        made.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
        made.setUnderlineColor(QColor(now.bad))
    elif marking.kind == "faint":
        made.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        made.setUnderlineColor(QColor(now.bad))
    elif marking.kind == "shared":
        made.setBackground(QColor(now.shades[1]))
        made.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
    elif marking.kind == "raised":
        made.setBackground(QColor(now.good_tint))
        made.setFontWeight(QFont.Weight.DemiBold)
    elif marking.kind == "added":
        made.setBackground(QColor(now.good_tint))
        made.setFontUnderline(True)
    elif marking.kind == "removed":
        made.setBackground(QColor(now.bad_tint))
        made.setFontStrikeOut(True)
    elif marking.kind == "lowered":
        made.setBackground(QColor(now.bad_tint))
        made.setFontItalic(True)
    else:
        made.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        made.setUnderlineColor(QColor(now.warn))
    return made
