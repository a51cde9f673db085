"""Comments and corrections."""

from aesdesk.gui.window.frame import Frame
from aesdesk.gui.window.menus import IN_ASSIGNMENT, Menus


def add_to(menus: Menus, window: Frame) -> None:
    page, add = window.assignment.marking, menus.section("Feedback", IN_ASSIGNMENT).add
    add("Write a &Comment", page.comments.box.setFocus, "Ctrl+T")
    add("Comment on Passa&ge…", page.comment_on_passage, "Ctrl+K")
