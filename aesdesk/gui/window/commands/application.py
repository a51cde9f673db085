"""Help, and leaving."""

from functools import partial

from aesdesk import __version__
from aesdesk.actions import samples
from aesdesk.gui import messages
from aesdesk.gui.help.viewer import Manual
from aesdesk.gui.window.frame import Frame
from aesdesk.gui.window.menus import Menus


def add_to(menus: Menus, window: Frame) -> None:
    menus.section("File").add("&Quit", window.close, "Ctrl+Q", saves_first=False)
    add = menus.section("Help").add
    add("&Manual", lambda: Manual(window).show(), "F1", saves_first=False)
    add("Add the &Sample Classes", partial(add_samples, window))
    add("&About aesdesk", partial(about, window))


def add_samples(window: Frame) -> None:
    imported = samples.add_samples(window.session.workspace)
    window.go_to(imported.class_id, imported.assignment_id)


def about(window: Frame) -> None:
    messages.tell(
        window,
        f"aesdesk {__version__}\n\nThe model suggests; the teacher decides.\n\n"
        f"Your data stays on this computer, in {window.session.workspace.home}",
    )
