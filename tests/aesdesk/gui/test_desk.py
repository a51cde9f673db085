"""The marking desk. Findings are put in by hand, so that nothing here rests on a model."""

import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMessageBox, QTextEdit

from aesdesk.actions.book.workspace import Workspace
from aesdesk.actions.desk import feedback, marking
from aesdesk.actions.term import organising
from aesdesk.grading.importing.entries import Entry
from aesdesk.grading.task.rubric import Rubric, RubricCriterion, single_mark
from aesdesk.gui.assignment.rubric_dialog import RubricDialog
from aesdesk.gui.marking.cards import Card
from aesdesk.gui.marking.choices import ChoicesDialog
from aesdesk.gui.marking.copying import CopyingDialog
from aesdesk.gui.marking.finding import FindCommentDialog
from aesdesk.gui.marking.grid import GridDialog, RubricGrid
from aesdesk.gui.marking.margin import TextWithMargin, stacked
from aesdesk.gui.marking.pupil_list import SURNAME
from aesdesk.gui.session import Session
from aesdesk.gui.widgets import Dialog
from aesdesk.gui.window.main_window import MainWindow
from tests.annotated import ESSAY, annotate, class_of
from tests.helpers import bring_in, entries_of, give_mark, sample_texts, store_comments
from trainer.marks.scales import Scale


@pytest.fixture
def desk(teacher, monkeypatch):
    """Opens an assignment, with nothing running in the background."""
    monkeypatch.setattr(teacher.window.scoring, "keep_up", lambda *_: None)
    teacher.wait(lambda: not teacher.window.scoring.task)

    def show(book):
        teacher.window.go_to(book.assignment.class_ids[0], book.assignment.id)
        teacher.page.marks.focus_first_open()
        return teacher.page

    return show


def seen_by(teacher, place):
    return feedback.for_pupil(teacher.workspace, teacher.book, teacher.book.submissions[place])


def fill_the_disk(teacher, full=True):
    """The writer refuses every change, as it does on a full disk."""
    teacher.workspace.database._writer.connection.execute(f"PRAGMA query_only = {int(full)}")


def test_a_piece_is_reviewed_by_keyboard_alone(teacher, desk):
    page = desk(class_of(teacher.workspace))
    sheet = page.reader.text
    assert [card.tag for card in sheet.cards] == ["Spelling"] * 4
    teacher.press("F8")
    teacher.press("Shift+Del")  # both of "becuase"
    teacher.press("Ctrl+D")  # "fomo"
    assert [card.words for card in sheet.cards] == ["freinds → friends"]
    teacher.press("Esc")
    for keys in ("Right", "Shift+Right", "Shift+Right"):
        teacher.press(keys)
    teacher.type("Good start")
    teacher.press("Return")
    teacher.press("F8")
    teacher.press("F6")
    assert sheet.current is None  # or Del would dismiss a part
    assert page.reader.footnote.text().startswith("Outline: Position")
    teacher.press("Ctrl+Shift+T")
    teacher.press("Ctrl+A")
    teacher.type("Mine")
    assert not seen_by(teacher, 0).drafts and not seen_by(teacher, 0).corrections
    teacher.press("Ctrl+Return")

    first = seen_by(teacher, 0)
    assert [(ESSAY[n.start : n.end], n.text) for n in first.notes] == [("Phones", "Good start")]
    assert [c.written for c in first.corrections] == ["freinds"] and first.drafts[0].text == "Mine"
    assert page.table.current() is page.table.rows[1]
    page.reader.switch.buttons["corrections"].click()
    assert not any("fomo" in card.words for card in sheet.cards)
    teacher.press("F8")
    assert sheet.cards[sheet.current].tag == "Here too? Alt+1"
    teacher.press("Return")
    assert [note.text for note in seen_by(teacher, 1).notes] == ["Good start"]
    teacher.type("10")  # straight from the text
    teacher.press("Return")
    assert teacher.book.teacher_totals()[1] == 10 and page.table.current() is page.table.rows[2]


def test_work_marked_before_it_was_read_comes_round_again(teacher, desk):
    assignment_id = bring_in(teacher.workspace, entries_of([ESSAY, ESSAY + " Yes."])).assignment_id
    give_mark(teacher.workspace, assignment_id, 0, 5)
    page = desk(annotate(teacher.workspace, assignment_id))
    page.next_unreviewed()
    page.accept()
    assert page.accept_button.text() == "Approve feedback" and not seen_by(teacher, 0).corrections
    page.accept()
    assert seen_by(teacher, 0).corrections and teacher.book.teacher_totals()[0] == 5
    assert teacher.window.statusBar().currentMessage() == "Everything here is marked."


def test_a_comment_that_becomes_untrue_goes_and_another_is_only_offered(teacher, desk):
    book = class_of(teacher.workspace)
    marking.accept(teacher.workspace, book, book.submissions[:1])
    page = desk(book)
    praise, step = seen_by(teacher, 0).drafts
    assert step.text == "Learn to spell “because” and “friends”."
    teacher.press("Shift+F8")
    teacher.press("Del")  # "freinds"
    assert seen_by(teacher, 0).drafts == [praise]
    assert [each.box.toPlainText() for each in page.comments.rows] == [praise.text, ""]
    links = page.comments.findChildren(QAbstractButton)
    next(each for each in links if each.text() == "Add" and not each.isHidden()).click()
    assert [d.text for d in seen_by(teacher, 0).drafts] == [
        praise.text,
        "Learn to spell “because”.",
    ]


def test_a_long_comment_is_shortened_to_whole_lines_in_the_margin(teacher, desk):
    margin = desk(class_of(teacher.workspace)).reader.text.margin
    short, long = (Card((0, 1), "", "Try gypsy jugs. " * times, "red") for times in (1, 40))
    assert margin.words_of(short) == short.words and margin.words_of(long).endswith("…")
    assert margin.height_of(short) < margin.height_of(long) < 5 * margin.height_of(short)


def test_a_label_that_is_wider_than_the_margin_takes_another_line(qtbot):
    qtbot.addWidget(sheet := TextWithMargin("Text"))
    sheet.margin.resize(160, 400)
    short, long = (Card((0, 1), tag, "Check.", "red") for tag in ("Ask?", "Is it untrue? " * 3))
    assert sheet.margin.height_of(short) < sheet.margin.height_of(long)


def test_cards_with_no_room_in_the_margin_are_counted_and_can_be_reached(qtbot):
    qtbot.addWidget(sheet := TextWithMargin("Text"))
    sheet.resize(600, 200)
    sheet.show()
    sheet.show_text("One short line.", [], 11)
    cards = [Card((at, at + 1), "The source says", "Otherwise.", "red") for at in range(9)]
    sheet.show_cards(cards, same_piece=False)
    shown = len(sheet.margin.placed)
    assert sheet.more.isVisible() and sheet.more.text() == f"{9 - shown} more below"
    assert all(rect.bottom() < sheet.more.y() for _, rect in sheet.margin.placed)
    for _ in range(9 - shown):
        sheet.more.click()
    assert sheet.current == 8 and not sheet.more.isVisible()


def test_a_side_panel_shows_when_it_has_something_and_leaves_the_drafts_in_view(teacher, desk):
    class OnlyForAmir(QLabel):
        def show_work(self, showing, work):
            return showing.name(work.submission) == "Amir Stone"

    page, panel = teacher.page, OnlyForAmir("Tall\n" * 60)
    page.add_panel("Extra", panel)
    desk(class_of(teacher.workspace))
    assert not page.panels["Extra"].isVisible()
    page.step(1)
    teacher.wait(lambda: page.folds.height() > 40)
    assert panel.isVisible() and not page.comments.rows[0].box.visibleRegion().isEmpty()
    page.panels["Extra"].heading.click()
    page.step(1)
    page.step(-1)
    assert page.panels["Extra"].isVisible() and not panel.isVisible()


def test_the_bank_the_grid_and_the_choices(teacher, desk):
    page = desk(class_of(teacher.workspace, rubric=organising.ready_made_rubrics()[0]))

    store_comments(teacher.workspace, "Add a title.", "Your view is clear from the start, {name}.")

    def use(dialog):
        dialog.search.setText("nothing like it")
        assert not dialog.go.isEnabled()
        dialog.search.setText("cle start")
        dialog.go.click()

    def click_levels(dialog):
        for line in range(4):
            at = dialog.grid.visualItemRect(dialog.grid.item(line, 2)).center()
            teacher.qtbot.mouseClick(dialog.grid.viewport(), Qt.MouseButton.LeftButton, pos=at)
        dialog.reject()

    def only_two_codes(dialog):
        dialog.most.setValue(2)
        dialog.fixes.setCurrentIndex(1)
        dialog.go.click()

    for kind, answer, command in (
        (FindCommentDialog, use, "Find a Comment"),
        (GridDialog, click_levels, "Mark on the Grid"),
        (ChoicesDialog, only_two_codes, "Corrections and Comments"),
    ):
        teacher.expect(kind, answer)
        teacher.choose(command)
    page.marks.rows[1].levels[5].click()
    first = seen_by(teacher, 0)
    assert first.comment == "Your view is clear from the start, Zoë."
    assert [
        mark.value for mark in map(first.submission.marks.get, ("argument", "organisation"))
    ] == [3, 5]
    assert [correction.fix for correction in first.corrections] == [None, None]

    def paste(dialog):
        QApplication.clipboard().setText("\t0-2\t3-5\nIdeas\tFew\tMany\n")
        dialog.paste()
        assert [(c.name, c.scale.high) for c in dialog.rubric().criteria] == [("Ideas", 5)]
        dialog.reject()

    teacher.expect(RubricDialog, paste)
    teacher.expect(Dialog, lambda preview: preview.go.click())
    teacher.choose("Rubric and Grades")


def test_a_refused_mark_is_never_dropped_in_silence(teacher, desk, tmp_path):
    book = class_of(teacher.workspace)
    give_mark(teacher.workspace, book.assignment.id, 0, 5)
    page, told = desk(book), []
    teacher.type("1e99")
    second = page.table.visualRect(page.table.model().index(1, 0)).center()
    teacher.qtbot.mouseClick(page.table.viewport(), Qt.MouseButton.LeftButton, pos=second)
    teacher.wait(lambda: page.table.selectionModel().isRowSelected(0))
    page.search.setText("no such words")
    teacher.pick_file(tmp_path / "grades.xlsx")
    for command in ("Next Pupil", "Export to Excel or CSV", "Quit"):
        teacher.expect(QMessageBox, lambda box: (told.append(box.text()), box.reject()))
        teacher.choose(command)
    assert all("not saved. “1e99” is not a mark" in words for words in told) and len(told) == 3
    assert teacher.window.isVisible() and not (tmp_path / "grades.xlsx").exists()
    assert page.table.current().pupil.name == page.reader.name.text() == "Zoë Quill"
    teacher.qtbot.keyClick(page.marks.rows[0].box, Qt.Key.Key_Escape)
    assert not page.unsaved and teacher.book.teacher_totals() == [5]


@pytest.mark.parametrize("typed", ["10", "a"])
def test_a_mark_can_be_typed_straight_after_clicking_a_pupil(teacher, desk, typed):
    work = class_of(teacher.workspace).assignment.id
    rubric = replace(single_mark(Scale(0, 10)), boundaries=((95, "A"),))
    organising.change_assignment(teacher.workspace, work, "Grades", rubric=rubric)
    page = desk(teacher.workspace.gradebook(work))
    second = page.table.visualRect(page.table.model().index(1, 0)).center()
    teacher.qtbot.mouseClick(page.table.viewport(), Qt.MouseButton.LeftButton, pos=second)
    teacher.type(typed)
    teacher.press("Return")
    marks = [[mark.value for mark in s.marks.values()] for s in teacher.book.submissions]
    assert marks[:2] == [[], [10]]


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [("overall", "Grammar", ""), ("cohesion", "Spelling", ""), ("cohesion", "AO5", "cohesion")],
)
def test_a_renamed_criterion_is_suggested_as_its_new_name_says(teacher, before, name, after):
    rubric = Rubric("", (RubricCriterion("key", "Old", Scale(0, 20), output=before),))
    dialog = RubricDialog(teacher.window, teacher.session, class_of(teacher.workspace))
    dialog.show_rubric(rubric)
    (box := dialog.criteria.widget(0).name).selectAll()
    teacher.qtbot.keyClicks(box, name)
    assert dialog.rubric().criteria[0].output == after


def test_comments_outlast_a_search_and_a_full_disk(teacher, desk):
    page = desk(class_of(teacher.workspace))
    page.comments.box.insertPlainText("For the first")
    page.search.setText("Amir")
    assert seen_by(teacher, 0).comment == "For the first" and not page.comments.box.toPlainText()
    page.search.clear()

    fill_the_disk(teacher)
    page.table.select(page.table.rows[2].id)
    assert page.reader.name.text() == "Will Abbot"
    page.comments.box.insertPlainText("For the third")
    page.table.select(page.table.rows[0].id)
    teacher.session.changed.emit()
    assert page.table.current().pupil.name == page.reader.name.text() == "Will Abbot"
    assert "could not be saved" in teacher.window.statusBar().currentMessage()
    fill_the_disk(teacher, False)
    page.table.select(page.table.rows[0].id)
    assert [seen_by(teacher, at).comment for at in range(3)] == [
        "For the first",
        "",
        "For the third",
    ]


def test_a_half_typed_margin_comment_and_draft_stay_with_their_pupil(teacher, desk):
    page = desk(class_of(teacher.workspace))
    sheet, second = page.reader.text, page.table.rows[1].id
    sheet.setTextCursor(sheet.cursor_over((0, 3)))
    page.reader.comment_on_selection("Which ones?")
    page.comments.rows[0].box.setPlainText("Mine")
    fill_the_disk(teacher)
    page.table.select(second)
    assert page.reader.name.text() == "Zoë Quill" and page.unsaved
    fill_the_disk(teacher, False)
    page.table.select(second)
    first, other = (teacher.workspace.work(teacher.book, s.id) for s in page.table.rows[:2])
    assert [each.text for each in (*first.notes, *first.edits)] == ["Which ones?", "Mine"]
    assert page.reader.name.text() == "Amir Stone" and not other.notes and not other.edits


def test_reading_a_redraft_does_not_make_it_count(teacher, desk):
    book = class_of(teacher.workspace)
    give_mark(teacher.workspace, book.assignment.id, 0, 5)
    again = [Entry("", "Zoë Quill", "1000", text="A redraft.")]
    bring_in(teacher.workspace, again, book.assignment.class_ids[0], book.assignment.id)
    page = desk(book)
    before = teacher.book.submissions[0]
    with teacher.qtbot.waitSignal(teacher.session.said) as said:
        page.search.setText("Zoë")
        page.next_unreviewed()
    assert said.args[0].startswith("Resubmitted")
    page.reader.versions.setCurrentIndex(1)
    page.reader.versions.activated.emit(1)
    assert page.reader.text.toPlainText() == "A redraft." and not page.marks.isEnabled()
    assert teacher.workspace.gradebook(book.assignment.id).submissions[0] == before
    buttons = page.reader.findChildren(QAbstractButton)
    next(each for each in buttons if each.text() == "Mark this one").click()
    after = teacher.book.submissions[0]
    assert after.version_id != before.version_id and not after.marks and page.marks.isEnabled()


def test_hide_names_leaves_no_name_on_screen_and_loses_none(teacher, desk):
    text = f"By ZOE QUILL (1000). Amir agrees with Zoë's view. {sample_texts()[0]}"
    page = desk(class_of(teacher.workspace, text))
    page.comments.box.insertPlainText("Good, Zoë")
    page.save_typing()
    teacher.choose("Hide Names")

    def names_in(window):
        shown = [each.text() for each in window.findChildren(QLabel) if each.isVisible()]
        shown += [each.toPlainText() for each in window.findChildren(QTextEdit)]
        words = " ".join([*shown, str(page.reader.text.cards)]).lower()
        return [name for name in ("zoe", "zoë", "quill", "amir", "1000") if name in words]

    for layer in ("corrections", "structure", "attention"):
        teacher.session.change_setting("layer", layer)
        assert not names_in(teacher.window)
    teacher.expect(CopyingDialog, lambda dialog: (found.extend(names_in(dialog)), dialog.reject()))
    found = []
    teacher.choose("Find Shared Passages")
    assert not found
    page.comments.box.append("Go on")
    page.search.setText("quill")
    assert not page.table.rows and seen_by(teacher, 0).comment == "Good, Zoë\nGo on"


def test_a_mark_reads_one_row_again_and_a_redraw_starts_no_job(teacher, desk, monkeypatch):
    page, calls = desk(class_of(teacher.workspace)), []
    monkeypatch.setattr(teacher.workspace, "gradebook", calls.append)
    teacher.type("7")
    teacher.press("Return")
    monkeypatch.setattr(teacher.window.scoring, "keep_up", lambda *_: calls.append("job"))
    for command in ("Larger Text", "Hide Names", "Show Where aesdesk Looked", "Hide Names"):
        teacher.choose(command)
    assert not calls and page.table.model().index(0, 3).data() == "7"


def test_small_screens_and_huge_inputs(teacher, desk):
    rubric = replace(single_mark(Scale(0, 40, 0.5)), boundaries=((0, "U"), (80, "Distinction")))
    entries = entries_of(["x" * 50_000, "Two", "Three"])
    imported = bring_in(teacher.workspace, entries, "C" * 300, rubric=rubric)
    with teacher.workspace.database.write(None) as connection:
        connection.exec_driver_sql("UPDATE pupils SET name = ? WHERE id = 1", ("W" * 3000,))
        connection.exec_driver_sql("UPDATE pupils SET name = 'Sam Able' WHERE id > 1")
    give_mark(teacher.workspace, imported.assignment_id, 0, 37.5)
    page, window = desk(annotate(teacher.workspace, imported.assignment_id)), teacher.window
    assert page.reader.text.wordWrapMode() == QTextOption.WrapMode.WrapAnywhere

    window.resize(room := QSize(1024 - 16, 600 - 48))
    QApplication.processEvents()
    box, table = page.marks.rows[0].box, page.table
    assert window.size() == room and box.visibleRegion().boundingRect() == box.rect()
    assert box.width() > box.fontMetrics().horizontalAdvance("37.5") + 16
    assert table.model().index(0, 3).data() == "37.5 Distinction"
    assert re.fullmatch(r"\([\d.]+\)", table.model().index(1, 3).data())  # only suggested
    assert not page.reader.text.horizontalScrollBar().maximum()
    assert table.sizeHintForColumn(3) <= table.columnWidth(3)
    assert table.horizontalHeader().length() <= table.viewport().width()
    window.resize(1366 - 16, 768 - 48)
    QApplication.processEvents()
    assert page.reader.text.width() > 1366 / 2

    page.sort(SURNAME)
    names = [table.model().index(at, 0).data()[:15] for at in range(3)]
    assert names == ["Sam Able (0002)", "Sam Able (0003)", "W" * 15]


def test_the_window_opens_within_the_screen_whatever_the_settings_say(teacher, home, worker):
    teacher.window.close()
    names = "place text_size device appearance hide_names layer geometry sidebar panes".split()
    for junk in ("²/x", "1, 2"):
        lines = ["[General]", *(f"{name}={junk}" for name in names), "a stray line"]
        (home / "settings.ini").write_text("\n".join(lines), encoding="utf-8")
        window = MainWindow(Session(Workspace(home), worker))
        assert (window.session.setting("text_size"), window.session.workspace.device) == (
            11,
            "auto",
        )
        assert window.height() <= window.screen().availableSize().height() - 40
        window.close()


def test_namesakes_are_told_apart_by_the_start_of_their_emails(teacher, desk):
    emails = ("slee@school.org", "slee2@school.org", "kim@a.org", "kim@b.org")
    names = ("Sam Lee", "Sam Lee", "Jo Kim", "Jo Kim")
    entries = [Entry("", name, email=email) for name, email in zip(names, emails, strict=True)]
    page = desk(teacher.workspace.gradebook(bring_in(teacher.workspace, entries).assignment_id))
    assert [*map(page.showing.name, page.table.rows)] == [
        "Sam Lee (slee)",
        "Sam Lee (slee2)",
        "Jo Kim (kim@a.org)",
        "Jo Kim (kim@b.org)",
    ]


def test_marking_goes_on_after_a_new_rubric_and_says_whose_level_is_described(teacher, desk):
    page = desk(class_of(teacher.workspace))

    def paste(dialog):
        QApplication.clipboard().setText("\t1\t2\t3\t4\nIdeas\tNone\tFew\tSome\tMany\n")
        dialog.paste()
        dialog.go.click()

    teacher.expect(RubricDialog, paste)
    teacher.expect(Dialog, lambda dialog: dialog.go.click())
    teacher.choose("Rubric and Grades")
    teacher.activate()
    (ideas,) = page.marks.rows
    assert ideas.box.hasFocus()
    ideas.levels[1].click()
    ideas.show_mark(teacher.book, teacher.book.submissions[0], suggested=3)
    assert re.fullmatch(r"Suggested 3.*\. Your 1: None", ideas.hint.text())


def test_the_grid_has_room_for_every_line_of_a_descriptor(teacher, qtbot):
    words = "Errors hide the meaning."
    levels = ((1, words), (2, "Few."))
    grid = RubricGrid(Rubric("Mine", (RubricCriterion("a", "A", Scale(1, 2), levels=levels),)))
    qtbot.addWidget(grid)
    grid.show()
    metrics = grid.fontMetrics()
    grid.resize(2 * metrics.horizontalAdvance(words) + 120, 300)
    while grid.columnWidth(0) > metrics.horizontalAdvance(words) + 11:  # too narrow, when padded
        grid.resize(grid.width() - 1, 300)
    qtbot.wait(20)
    assert grid.rowHeight(0) >= 3 * metrics.height()


def test_there_is_always_a_box_for_the_teachers_own_praise(teacher, desk):
    page = desk(class_of(teacher.workspace, "We went to the beach, and it rained."))
    teacher.press("Ctrl+Shift+T")
    teacher.type("A dry wit.")
    teacher.press("Ctrl+Return")
    assert seen_by(teacher, 0).in_words == "Strength: A dry wit."
    assert [each.box.toPlainText() for each in page.comments.rows] == ["", ""]


def test_the_keys_start_on_a_word_wherever_the_text_is_scrolled(teacher, desk):
    text = "\n\n".join([ESSAY] * 8)
    sheet = desk(class_of(teacher.workspace, text)).reader.text
    bar = sheet.verticalScrollBar()
    teacher.press("F7")
    assert bar.maximum() > 300  # so that several gaps between paragraphs pass the top
    for place in range(100, bar.maximum(), 5):
        sheet.setTextCursor(sheet.cursor_over((0, 0)))
        bar.setValue(place)
        teacher.press("Shift+Right")
        assert text[slice(*sheet.selected_span())].isalpha() and bar.value() == place


def test_the_keys_start_from_the_lines_in_view(teacher, desk):
    page = desk(class_of(teacher.workspace, "\n\n".join([ESSAY] * 8)))
    sheet, bar = page.reader.text, page.reader.text.verticalScrollBar()
    blank = sheet.rect_at(ESSAY.index("\n\n") + 1)
    assert blank.height() < 0.6 * sheet.rect_at(0).height()
    for key in ("F8", "Shift+F8", "F7"):
        teacher.press("Ctrl+M")
        bar.setValue(0 if bar.value() else bar.maximum() // 2)
        place = bar.value()
        teacher.press(key)
        assert abs(bar.value() - place) < sheet.height()
    teacher.press("Shift+End")
    start, end = sheet.selected_span()
    assert 0 < start < end and bar.value() == place
    teacher.type("Why?\r")
    assert sheet.selected_span()[0] > start  # ready to go on from the comment
    bar.setValue(bar.maximum())
    teacher.press("PgUp")
    assert 0 < bar.maximum() - bar.value() < 1.2 * bar.pageStep()


def test_suggested_comments_of_three_lines_are_all_in_view(teacher, desk):
    page = desk(class_of(teacher.workspace, rubric=organising.ready_made_rubrics()[0]))
    for each in page.comments.rows:
        each.box.setPlainText("One\nTwo\nThree")
    last = page.comments.rows[-1].box
    teacher.qtbot.waitUntil(
        lambda: 40 < last.height() == last.visibleRegion().boundingRect().height()
    )
    assert not page.comments.suggested.verticalScrollBar().maximum()


def test_an_open_card_leaves_room_for_those_above_it():
    assert stacked([0, 0, 30], [20, 90, 20], room=300, first=1) == [0, 23, 116]
    assert stacked([0, 0, 0, 99], [20, 20, 20, 90], room=300, first=3) == [0, 23, 46, 99]
    assert stacked([0, 0], [80, 90], room=100, first=1)[1] == 10


def test_a_mark_is_typed_over_the_last_and_an_edited_draft_keeps_its_shading(teacher, desk):
    page = desk(class_of(teacher.workspace))
    teacher.type("1\r")
    teacher.press("Alt+Up")
    teacher.type("0\r")
    assert teacher.book.teacher_totals() == [0]
    teacher.press("Ctrl+Shift+T")
    teacher.type(" Good.")
    page.save_typing()
    assert page.reader.text.extraSelections()
