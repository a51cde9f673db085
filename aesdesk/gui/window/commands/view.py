"""What is in view, and how it looks."""

from functools import partial

from aesdesk.gui.marking.layers import LAYERS
from aesdesk.gui.window.frame import Frame
from aesdesk.gui.window.menus import IN_ASSIGNMENT, Menus


def add_to(menus: Menus, window: Frame) -> None:
    add = menus.section("View", IN_ASSIGNMENT).add
    add("&Marking Desk", window.assignment.show_marking, "Ctrl+1")
    add("&Class Charts", window.assignment.show_charts, "Ctrl+2")
    section = menus.section("View", IN_ASSIGNMENT)
    section.switch("Classes and Ass&ignments", "show_sidebar", "F9", "menu")
    section.switch("List of &Pupils", "show_list", "Shift+F9")
    section.switch("Source &Text", "show_source", "F4")
    section.choice("&Drawn on the Text", "layer", LAYERS)
    section.add(
        "Draw the &Next Thing",
        window.assignment.marking.reader.switch.turn,
        "F6",
        saves_first=False,
    )
    section.switch("Shade Attention on &Every Word", "all_attention")
    section = menus.section("View")
    section.switch("&Hide Names", "hide_names", "Ctrl+Shift+H")
    section.switch("Show A&rchived", "show_archived")
    section = menus.section("View")
    section.add("&Larger Text", partial(resize_text, window, 1), "Ctrl++ Ctrl+=")
    section.add("&Smaller Text", partial(resize_text, window, -1), "Ctrl+-")
    appearances = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
    section.choice("&Appearance", "appearance", appearances)


def resize_text(window: Frame, points: int) -> None:
    size = window.session.setting("text_size") + points
    window.session.change_setting("text_size", min(max(size, 8), 32))
