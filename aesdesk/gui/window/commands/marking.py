"""Going through a class."""

from dataclasses import replace
from functools import partial

from aesdesk.actions.desk import copying, marking
from aesdesk.actions.importing import importing
from aesdesk.actions.scoring import explaining
from aesdesk.actions.scoring.upkeep import LevelNotGiven
from aesdesk.grading.department.exchange import counted
from aesdesk.grading.records import Status
from aesdesk.gui import messages
from aesdesk.gui.marking.copying import CopyingDialog
from aesdesk.gui.marking.grid import GridDialog
from aesdesk.gui.marking.placement import PlacementDialog
from aesdesk.gui.marking.pupil_list import NEED
from aesdesk.gui.marking.typing import TextDialog
from aesdesk.gui.marking.why import WhyDialog
from aesdesk.gui.tasks import wait_for
from aesdesk.gui.window.frame import Frame
from aesdesk.gui.window.menus import IN_ASSIGNMENT, Menus, has_prose
from trainer.errors import UserError


def add_to(menus: Menus, window: Frame) -> None:
    page, add = window.assignment.marking, menus.group(IN_ASSIGNMENT).add
    add("Type a Mark", page.marks.focus_first_open, "Ctrl+M", saves_first=False)
    add("&Accept Suggestion", page.accept, "Ctrl+Return Ctrl+Enter", "check")
    add("Approve A&ll…", partial(approve_all, window), "Ctrl+Shift+A", "check-all")
    add("Most in Need of a Look First", partial(page.sort, NEED), "Ctrl+Shift+J", place="Sort")
    add("Next Piece to Mark", page.next_unreviewed, "Ctrl+J")
    add("Next Pupil", partial(page.step, 1), "Alt+Down")
    add("Previous Pupil", partial(page.step, -1), "Alt+Up")
    add("Paste Te&xt…", partial(paste_text, window), "Ctrl+Shift+V")
    add("&Missing or Excused…", partial(ask_absence, window))
    add("Mark as Missing", partial(set_absence, window, Status.MISSING), "Ctrl+Shift+M")
    add("Mark as Excused", partial(set_absence, window, Status.EXCUSED), "Ctrl+Shift+E")
    add = menus.group(IN_ASSIGNMENT, has_prose).add
    add("&Why This Suggestion…", partial(explain, window), "Ctrl+I")
    add("Find S&hared Passages…", partial(find_copying, window))
    add = menus.group(IN_ASSIGNMENT, lambda b: any(c.level_marks for c in b.rubric.criteria)).add
    add("Mark on the &Grid…", partial(mark_on_grid, window), "Ctrl+G")


def mark_on_grid(window: Frame) -> None:
    page = window.assignment.marking
    book, submission = page.current()
    GridDialog(window, window.session, book, submission, page.showing.name(submission)).exec()


def approve_all(window: Frame) -> None:
    book, session = window.book, window.session
    try:
        plan = wait_for(window, "Checking", partial(marking.plan_approval, session.workspace, book))
    except LevelNotGiven as error:
        if PlacementDialog(window, session, window.assignment.whole, str(error)).exec():
            session.said.emit("The suggestions are at your level. Look over them, then approve.")
        return
    left = f" {plan.flagged} flagged will be left for you to read." if plan.flagged else ""
    if plan.sharing:
        left += (
            f" {plan.sharing} that share passages with other work will be left for you to compare, "
            "under Marking > Find Shared Passages."
        )
    if not plan.chosen:
        raise UserError("There are no suggestions to approve." + left)
    count = len(plan.chosen)
    pieces = counted(count, "piece")
    if plan.unsuggested:
        question = (
            f"Accept the suggested marks on {pieces}? No piece is approved until it also has "
            f"your mark for {', '.join(plan.unsuggested)}."
        )
    elif any(map(book.acceptable, plan.chosen)):
        question = f"Approve {pieces}, with the suggested marks, corrections and comments?"
    else:
        question = f"Approve the suggested feedback on {pieces}? Your marks stay as they are."
    if plan.never_opened:
        question += f" You have never opened {counted(plan.never_opened, 'piece')}."
    action = "Accept" if plan.unsuggested else "Approve"
    messages.insist(window, question + left, f"{action} {count}")
    approve = partial(marking.accept, session.workspace, book, plan.chosen)
    session.revised.emit(wait_for(window, "Approving", approve))


def explain(window: Frame) -> None:
    page, session = window.assignment.marking, window.session
    book, submission = page.current()
    if not book.suggested(submission).keys() - book.suggester.by_points:
        raise UserError("There is no suggestion here to explain.")
    work = partial(explaining.explain, session.workspace, session.worker, book, submission)
    explanation = wait_for(window, "Finding what moved the suggestion", work)
    showing = replace(page.showing, book=window.assignment.whole)
    texts = session.workspace.texts(book.assignment.id)
    WhyDialog(window, showing, submission, texts, explanation, session.setting("text_size")).exec()


def find_copying(window: Frame) -> None:
    session, showing = window.session, window.assignment.marking.showing
    work = partial(copying.find_copying, session.workspace, window.book.assignment)
    pairs, compared = wait_for(window, "Looking for shared passages", work)
    if pairs:
        CopyingDialog(window, showing, pairs, compared, session.setting("text_size")).exec()
    else:
        messages.tell(window, f"No two of the {compared:,} pieces share long passages.")


def ask_absence(window: Frame) -> None:
    page = window.assignment.marking
    question = f"How should {page.showing.name(page.current()[1])}'s work be recorded?"
    answers = {"Missing": Status.MISSING, "Excused": Status.EXCUSED, "Neither": ""}
    set_absence(window, answers[messages.choose(window, question, *answers)])


def set_absence(window: Frame, absence: str) -> None:
    window.session.do(marking.set_absence, window.assignment.marking.current()[1], absence)


def paste_text(window: Frame) -> None:
    save = window.session.ready(importing.paste_text, window.assignment.marking.current()[1])
    about = "Any earlier text is kept. This one counts, unless you have marked an earlier one."
    TextDialog(window, "Paste text", about, save).exec()
