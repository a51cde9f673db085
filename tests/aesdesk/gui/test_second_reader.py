"""The second reader in the window, with a stand-in for its server."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from aesdesk.actions.desk import connecting
from aesdesk.actions.desk.connecting import ModelChoice
from aesdesk.gui.second_reader.page import SecondReaderDialog
from tests.annotated import ESSAY, class_of
from tests.stand_in import NOTHING
from trainer.text.words import sentence_spans

PRAISE = "<b>The hidden messages</b> show what a phone can cost."


@pytest.fixture
def desk(teacher, stand_in, monkeypatch):
    monkeypatch.setattr(teacher.window.scoring, "keep_up", lambda *_: None)  # scores are made up
    book = class_of(teacher.workspace)
    teacher.window.go_to(book.assignment.class_ids[0], book.assignment.id)
    _, messages, _ = (ESSAY[slice(*span)] for span in sentence_spans(ESSAY))
    stand_in.strong[messages] = "Strong"
    stand_in.reply = lambda _, asked: {"comment": PRAISE if "Praise" in asked else "Which lessons?"}
    return teacher.page.reader.text


def offers(sheet):
    return [card for card in sheet.cards if card.tag.startswith("Language model")]


def notes(teacher):
    book, submission = teacher.page.current()
    return [note.text for note in teacher.workspace.work(book, submission.id).notes]


def test_from_connecting_to_taking_an_offer_with_a_key(teacher, desk, stand_in):
    def connect(page):
        assert not stand_in.heard
        page.address.setText(stand_in.url)
        assert not page.go.isEnabled()
        teacher.qtbot.keySequence(page.address, "Return")
        page.try_button.click()
        assert "caught 0 of the 3" in page.verdict.text() and "3 pieces" in page.verdict.text()
        assert not any("messages" in asked for asked in stand_in.asked)
        page.proofread.click(), page.proofread.click()
        assert "caught" not in page.verdict.text()
        page.go.click()

    teacher.expect(SecondReaderDialog, connect)
    teacher.choose("Second Reader")
    teacher.wait(lambda: not teacher.window.second_reader.task)
    teacher.activate()
    assert [card.words for card in offers(desk)] == [PRAISE] and not notes(teacher)
    assert teacher.window.second_reader.where.isHidden()
    desk._choose(desk.cards.index(offers(desk)[0]))
    teacher.press("Return")
    assert notes(teacher) == [PRAISE] and not offers(desk)

    desk.setTextCursor(desk.cursor_over((0, 6)))
    teacher.type("which?")
    teacher.press("F3")
    teacher.wait(lambda: "Which lessons?" in desk.editor._hint.text())
    assert desk.editor.box.toPlainText() == "which?"
    teacher.press("Tab")
    teacher.press("Return")
    assert set(notes(teacher)) == {PRAISE, "Which lessons?"}


def test_work_leaves_only_by_consent_and_stop_is_at_once(teacher, desk, stand_in, home):
    stand_in.as_ollama(remote_host="https://models.example")
    connecting.choose(home, ModelChoice(stand_in.url, "small"))
    bar, never = teacher.window.second_reader, threading.Event()
    stand_in.reply = lambda *_: never.wait(30) and None

    def refuse_then_agree(page):
        teacher.expect(QMessageBox, lambda box: box.defaultButton().click())
        page.go.click()
        assert page.isVisible() and not stand_in.asked and not connecting.chosen(home).agreed
        teacher.expect(QMessageBox, lambda box: box.buttons()[0].click())
        page.go.click()

    teacher.expect(SecondReaderDialog, refuse_then_agree)
    teacher.choose("Second Reader")
    teacher.wait(lambda: bool(stand_in.asked))
    assert bar.where.isVisible() and "models.example" in bar.where.text()
    teacher.activate()
    desk.setFocus()
    teacher.qtbot.mouseClick(bar.stop_button, Qt.MouseButton.LeftButton)
    teacher.qtbot.waitUntil(lambda: not bar.task, timeout=15_000)
    assert "has stopped" in teacher.window.statusBar().currentMessage() and desk.hasFocus()
    never.set()
    teacher.expect(SecondReaderDialog, lambda page: page.off_button.click())
    teacher.choose("Second Reader")
    assert bar.where.isHidden() and len(stand_in.asked) == 1


def test_a_fault_is_told_until_the_class_is_read_again(teacher, desk, stand_in, home):
    connecting.choose(home, ModelChoice(stand_in.url, "small"))
    for reply, warned in (({}, True), (NOTHING, False)):
        stand_in.reply = lambda *_, reply=reply: reply
        teacher.expect(SecondReaderDialog, lambda page: page.go.click())
        teacher.choose("Second Reader")
        teacher.wait(lambda: not teacher.window.second_reader.task)
        assert teacher.window.warning.isVisible() == warned


def test_a_fault_names_the_pupil_unless_names_are_hidden(teacher, desk, stand_in, home):
    connecting.choose(home, ModelChoice(stand_in.url, "small"))
    stand_in.reply, warning = lambda *_: {}, teacher.window.warning
    for named in (True, False):
        teacher.expect(SecondReaderDialog, lambda page: page.go.click())
        teacher.choose("Second Reader")
        teacher.wait(lambda: not teacher.window.second_reader.task)
        assert warning.isVisible() and ("Zoë" in warning.text()) == named
        teacher.window.session.change_setting("hide_names", True)
        assert warning.isVisible() != named
