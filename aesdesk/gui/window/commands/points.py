from aesdesk.gui.points.editor import edit_points
from aesdesk.gui.window.frame import Frame
from aesdesk.gui.window.menus import IN_ASSIGNMENT, Menus


def add_to(menus: Menus, window: Frame) -> None:
    menus.section("Class", IN_ASSIGNMENT).add(
        "&Key Points or Mark Scheme…",
        lambda: edit_points(window, window.session, window.book.assignment),
        "Ctrl+Shift+P",
    )
