"""Going through a class."""

from functools import partial

from aesdesk.grading.records import Status
from aesdesk.gui.window.frame import Frame
from aesdesk.gui.window.menus import IN_ASSIGNMENT, Menus


def add_to(menus: Menus, window: Frame) -> None:
    page, add = window.assignment.marking, menus.section("Marking", IN_ASSIGNMENT).add
    add("&Type a Mark", page.marks.focus_first_open, "Ctrl+M", saves_first=False)
    add("&Accept Suggestion", page.accept, "Ctrl+Return Ctrl+Enter", "check")
    add("Approve A&ll…", page.approve_all, "Ctrl+Shift+A", "check-all")
    add = menus.section("Marking", IN_ASSIGNMENT).add
    add("&Why This Suggestion…", page.explain, "Ctrl+I")
    add("Find S&hared Passages…", page.find_copying)
    add("Most in Need of a Look &First", page.order_by_need, "Ctrl+Shift+J", "sort-variant")
    add = menus.section("Marking", IN_ASSIGNMENT).add
    add("Next &Unreviewed", page.next_unreviewed, "Ctrl+J")
    add("&Next Pupil", partial(page.step, 1), "Alt+Down")
    add("&Previous Pupil", partial(page.step, -1), "Alt+Up")
    add = menus.section("Marking", IN_ASSIGNMENT).add
    add("Paste Te&xt…", page.paste_text, "Ctrl+Shift+V")
    add("Mark as &Missing", partial(page.set_absence, Status.MISSING), "Ctrl+Shift+M")
    add("Mark as &Excused", partial(page.set_absence, Status.EXCUSED), "Ctrl+Shift+E")
    add("Neither Missing nor Excused", partial(page.set_absence, ""))
