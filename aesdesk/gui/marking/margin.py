"""A pupil's text with a margin, in which each card stands beside its line."""

from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from aesdesk.gui import theme
from aesdesk.gui.marking.cards import Card, Key, NoteEditor, OpenCard, key_of
from aesdesk.gui.marking.fixing import FixEditor, Palette
from aesdesk.gui.marking.text_view import TextView
from aesdesk.gui.messages import attempt
from aesdesk.gui.widgets import button
from trainer.text.words import Span

_GAP, _PADDING, _MOST_LINES = 3, 7, 5
_WRAPPED = Qt.TextFlag.TextWordWrap.value
_WHOLE = Qt.TextFlag.TextDontClip.value  # some fonts' descenders hang below the height they report


def stacked(wanted: Sequence[int], heights: Sequence[int], room: int, first: int) -> list[int]:
    """Tops as near those wanted as they can be without overlapping. Card `first` has its way."""
    tops = [max(min(top, room - height), 0) for top, height in zip(wanted, heights, strict=True)]
    above = 0
    for at in range(1, first + 1):  # but none pushes those above it out of sight, if there is room
        above += heights[at - 1] + _GAP
        tops[at] = max(tops[at], min(above, room - heights[at]))
    for at in range(first + 1, len(tops)):
        tops[at] = max(tops[at], tops[at - 1] + heights[at - 1] + _GAP)
    for at in reversed(range(first)):
        tops[at] = min(tops[at], tops[at + 1] - heights[at] - _GAP)
    return tops


def centred(wanted: Sequence[int], heights: Sequence[int]) -> list[int]:
    """Tops at which each run of touching cards stands as far above its lines as below them."""
    offsets = list(accumulate((height + _GAP for height in heights), initial=0))
    runs: list[list[int]] = []  # where each card would have the first card of all stand
    for top, offset in zip(wanted, offsets, strict=False):
        runs.append([top - offset])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = [round(fmean(run)) for run in runs for _ in run]
    return [start + offset for start, offset in zip(starts, offsets, strict=False)]


class _Margin(QWidget):
    """Paints the closed cards, of which there may be hundreds."""

    clicked = Signal(Card)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.placed: list[tuple[Card, QRect]] = []
        self._plain, self._bold = QFont(self.font()), QFont(self.font())
        for font in (self._plain, self._bold):
            font.setPointSizeF(8.5)
        self._bold.setBold(True)

    def height_of(self, card: Card) -> int:
        if card.one_line:
            return QFontMetrics(self._plain).lineSpacing() + 4
        return self._height_of(self.words_of(card), self._plain) + self._tag_height(card) + 7

    def width_of(self, card: Card) -> int:
        """The least in which a card of one line says what is to be done."""
        words, font = (card.words, self._plain) if _is_a_fix(card) else (card.tag, self._bold)
        return QFontMetrics(font).horizontalAdvance(words) + 2 * _PADDING + 2

    def words_of(self, card: Card) -> str:
        """As many as a closed card has room for."""
        words, most = card.words[:400], _MOST_LINES * QFontMetrics(self._plain).lineSpacing()
        while not card.one_line and len(words) > 2 and self._height_of(words, self._plain) > most:
            words = words[: len(words) * 9 // 10 - 1].rstrip() + "…"
        return words

    def _height_of(self, words: str, font: QFont) -> int:
        room = QRect(0, 0, self.width() - 3 * _PADDING, 0)
        return QFontMetrics(font).boundingRect(room, _WRAPPED, words).height()

    def _tag_height(self, card: Card) -> int:
        return self._height_of(card.tag, self._bold) if card.tag else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, now = QPainter(self), theme.current()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for card, rect in self.placed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(now.window))
            painter.drawRoundedRect(rect, 4, 4)
            painter.fillRect(rect.x(), rect.y(), 3, rect.height(), QColor(card.colour))
            inner, words = rect.adjusted(_PADDING + 1, 2, -_PADDING + 2, -2), self.words_of(card)
            tag, flow = card.tag, _WHOLE if card.one_line else _WHOLE | _WRAPPED
            wanted = QFontMetrics(self._bold).horizontalAdvance(f"{tag}  ")
            wanted += QFontMetrics(self._plain).horizontalAdvance(words)
            if card.one_line and _is_a_fix(card) and wanted > inner.width():
                tag = ""  # a fix says more than its code
            painter.setFont(self._bold)
            painter.setPen(QColor(card.colour if card.colour not in now.part_tints else now.ink))
            painter.drawText(inner, flow, tag)
            if card.one_line and tag:
                inner.setLeft(inner.left() + painter.fontMetrics().horizontalAdvance(tag) + 5)
            elif tag:
                inner.setTop(inner.top() + self._tag_height(card))
            painter.setFont(self._plain)
            painter.setPen(QColor(now.ink))
            if card.one_line and inner.width() < 4 * _PADDING:
                continue  # beside another card, there is room for its code alone
            if card.one_line:
                line, cut = " ".join(words.split()), Qt.TextElideMode.ElideRight
                words = painter.fontMetrics().elidedText(line, cut, inner.width())
            painter.drawText(inner, flow, words)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for card, rect in self.placed:
            if rect.contains(event.position().toPoint()):
                return self.clicked.emit(card)


class TextWithMargin(TextView):
    typed_on_selection = Signal(str)
    typed_on_nothing = Signal()
    typed_a_mark = Signal(str)  # its first digit
    spread = Signal()  # the key for taking the last correction across the class

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.cards: Sequence[Card] = ()
        self.current: int | None = None
        self.margin = _Margin(self)
        self.open_card, self.editor = OpenCard(self.margin), NoteEditor(self.margin)
        self.fixer, self.codes = FixEditor(self.margin), Palette(self.margin)
        self._below: list[Card] = []  # on lines that are in view, but with no room in the margin
        self.more = button("", lambda: self._choose(self.cards.index(self._below[0])), "link")
        self.more.setParent(self.margin)
        self.more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.more.hide()
        self.margin.clicked.connect(lambda card: self._choose(self.cards.index(card)))
        self.editor.resized.connect(self._place, Qt.ConnectionType.QueuedConnection)
        self.editor.closed.connect(self._edited)
        self.fixer.resized.connect(self._place, Qt.ConnectionType.QueuedConnection)
        self.fixer.closed.connect(self._edited)
        self.selectionChanged.connect(self._place)
        self.verticalScrollBar().valueChanged.connect(self._place)

    def show_cards(self, cards: Sequence[Card], same_piece: bool) -> None:
        """When the current card has gone, the next becomes current, ready for the same key."""
        before = self.cards[self.current] if same_piece and self.current is not None else None
        self.cards, self.current = sorted(cards, key=lambda card: card.span), None
        if before in self.cards:
            self.current = self.cards.index(before)
        elif before:
            later = (at for at, card in enumerate(self.cards) if card.span >= before.span)
            self.current = next(later, None)
        self._show_current(scroll=before not in self.cards)

    def step(self, by: int) -> None:
        """From the current card if it is in view, or else from the lines that are."""
        if not self.cards:
            return
        first, last = self.span_in_view()
        if self.current is not None and self.cards[self.current] in self._in_view():
            place = self.current + by
        elif by > 0:
            place = sum(card.span[0] < first for card in self.cards)
        else:
            place = sum(card.span[0] <= last for card in self.cards) - 1
        self._choose(place % len(self.cards))

    def point_at(self, span: Span | None, scroll: bool = True) -> None:
        """Shade a passage, and bring it into view."""
        shading = QTextEdit.ExtraSelection()
        if span:
            shading.cursor = self.cursor_over(span)
            shading.format.setBackground(QColor(theme.current().shades[1]))
            top, bar = self.rect_at(span[0]).top(), self.verticalScrollBar()
            if scroll and not 0 <= top < self.viewport().height() - 40:
                bar.setValue(bar.value() + top - self.viewport().height() // 3)
        self.setExtraSelections([shading] if span else [])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        actions = {} if self.current is None else self.cards[self.current].actions
        typed = event.text() if event.text().isprintable() else ""
        key, selecting = key_of(event), self.textCursor().hasSelection()
        if key == Key.SPREAD:
            self.spread.emit()
        elif selecting and typed in self.codes.keys and not _is_command(event):
            self.codes.pressed.emit(typed)
        elif key and key in actions and not (selecting and typed):
            attempt(self, actions[key][1])
        elif event.key() == Qt.Key.Key_Escape:
            self._choose(None)
        elif typed.strip() and selecting and not _is_command(event):
            self.typed_on_selection.emit(typed)
        elif typed.isdecimal() and not _is_command(event):
            self.typed_a_mark.emit(typed)
        elif typed.isalpha() and not _is_command(event):
            self.typed_on_nothing.emit()
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at, selecting = (
            self.position_at(event.position().toPoint()),
            self.textCursor().hasSelection(),
        )
        under = [
            card for card in self.cards if card.span[0] <= at <= card.span[1] and not selecting
        ]
        smallest = min(under, key=lambda card: card.span[1] - card.span[0], default=None)
        self._choose(self.cards.index(smallest) if smallest else None)

    def event(self, event: QEvent) -> bool:
        # By resizeEvent the lines are already wrapped, to a width that would run under the margin.
        if event.type() == QEvent.Type.Resize:
            self.setViewportMargins(0, 0, min(max(round(self.width() * 0.28), 160), 300), 0)
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        view, width = self.viewport().geometry(), self.viewportMargins().right()
        self.margin.setGeometry(view.right() + 1, view.top() + 4, width, view.height() - 8)
        self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        painter = QPainter(self.viewport())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for card in self._in_view():
            if card.span[0] == card.span[1]:  # a caret, where something is missing
                rect = self.rect_at(card.span[0])
                tip = QPoint(rect.left() + 2, rect.bottom() - 4)
                if self.current is not None and card is self.cards[self.current]:
                    shade = QColor(theme.current().shades[3])
                    shade.setAlpha(130)  # it lies over the letters
                    painter.fillRect(rect.left() - 3, rect.top(), 7, rect.height(), shade)
                painter.setBrush(QColor(card.colour))
                painter.drawPolygon([tip, tip + QPoint(-5, 7), tip + QPoint(5, 7)])

    def _choose(self, place: int | None) -> None:
        chosen = None if place is None else self.cards[place]
        if attempt(self, self.editor.save_typing) and attempt(self, self.fixer.save_typing):
            self.current = self.cards.index(chosen) if chosen in self.cards else None
            self.setFocus()
            self._show_current(scroll=True)

    def _edited(self) -> None:
        if self.editor.box.hasFocus() or self.fixer.isAncestorOf(self.window().focusWidget()):
            self.setFocus()

    def _show_current(self, scroll: bool) -> None:
        card = None if self.current is None else self.cards[self.current]
        if card:
            self.open_card.show_card(card)
        self.setAccessibleDescription(f"{card.words}. {card.detail}" if card else "")
        self.point_at(card.span if card else None, scroll)
        self._place()
        self.viewport().update()

    def _in_view(self) -> list[Card]:
        if not self.cards:
            return []
        first, last = self.span_in_view()
        return [card for card in self.cards if card.span[1] >= first and card.span[0] <= last]

    def _in_rows(self, cards: list[Card], special: Card | None, width: int) -> list[list[Card]]:
        """Short cards of one line of the text share a row, or each would push the rest from theirs."""
        rows: list[list[Card]] = []
        for card in cards:
            together = [*rows[-1], card] if rows else []
            if (
                all(each.one_line and each is not special for each in together)
                and len({self.rect_at(each.span[0]).top() for each in together}) == 1
                and sum(map(self.margin.width_of, together)) <= width
            ):
                rows[-1] = together
            else:
                rows.append([card])
        return rows

    def _place(self) -> None:
        cards, margin = self._in_view(), self.margin
        opened: QWidget = self.open_card
        special = None if self.current is None else self.cards[self.current]
        if self.editor.unsaved:
            opened, special = self.editor, Card(self.editor.span, "", "", "")
            others = [card for card in cards if card.span != special.span or card.one_line]
            cards = sorted([*others, special], key=lambda card: card.span)
        elif self.fixer.unsaved or (self.codes.usable and self.textCursor().hasSelection()):
            opened = self.fixer if self.fixer.unsaved else self.codes
            span = self.fixer.span if self.fixer.unsaved else self.selected_span()
            special = Card(span, "", "", "")
            others = [card for card in cards if card.span != span or not card.one_line]
            cards = sorted([*others, special], key=lambda card: card.span)
        width = margin.width() - 6
        rows = self._in_rows(cards, special, width)
        heights = [
            max(
                opened.heightForWidth(width),
                0 if opened is self.open_card else opened.minimumSizeHint().height(),
            )
            if card is special
            else margin.height_of(card)
            for card, *_ in rows
        ]
        wanted = [self.rect_at(card.span[0]).top() - 4 for card, *_ in rows]
        first = next((at for at, (card, *_) in enumerate(rows) if card is special), None)
        if first is None:  # start high enough for as many as possible to fit
            wanted, below = centred(wanted, heights), margin.height() + _GAP
            for at in reversed(range(len(rows))):
                wanted[at] = below = min(wanted[at], below - heights[at] - _GAP)
        room = margin.height()
        tops = stacked(wanted, heights, room, first or 0)
        if len(rows) > 1 and tops[-1] + heights[-1] > room:
            room -= self.more.sizeHint().height()
            tops = stacked(wanted, heights, room, first or 0)
        margin.placed, self._below = [], []
        for together, top, height in zip(rows, tops, heights, strict=True):
            if together[0] is special:
                opened.setGeometry(0, top, width, height)
            elif top > 0 and top + height > room:
                self._below += together
            else:
                needs, left = list(map(margin.width_of, together)), 0
                for card, need in zip(together, needs, strict=True):
                    share = need * width // sum(needs)
                    margin.placed.append((card, QRect(left, top, share - 2, height)))
                    left += share
        self.more.setText(f"{len(self._below)} more below")
        self.more.setGeometry(0, room, width, margin.height() - room)
        self.more.setVisible(bool(self._below))
        self.open_card.setVisible(first is not None and opened is self.open_card)
        self.codes.setVisible(opened is self.codes)
        margin.update()


def _is_a_fix(card: Card) -> bool:
    return "→" in card.words or "“" in card.words


def _is_command(event: QKeyEvent) -> bool:
    """Windows reports AltGr, with which many letters are typed, as Ctrl and Alt together."""
    held, keys = event.modifiers(), Qt.KeyboardModifier
    return bool(held & keys.ControlModifier) != bool(held & keys.AltModifier)
