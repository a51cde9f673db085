"""What Qt needs from a Linux system. Left to itself it aborts without naming a package."""

import ctypes
import os
import sys

from trainer.errors import UserError

_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def check_libraries(needed: dict[str, str]) -> None:
    missing = []
    for library, package in needed.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if missing:
        raise UserError(
            "The window needs system libraries that are missing. On Debian or Ubuntu, run: "
            f"sudo apt install {' '.join(missing)}"
        )


def check_system() -> None:
    if sys.platform != "linux":
        return
    chosen, wayland = os.environ.get("QT_QPA_PLATFORM"), os.environ.get("WAYLAND_DISPLAY")
    on_x11 = chosen == "xcb" or not (chosen or wayland)
    check_libraries(_ALWAYS | _FOR_X11 if on_x11 else _ALWAYS)
    if on_x11 and not os.environ.get("DISPLAY"):
        raise UserError(
            "There is no display to open the window on. See aesdesk --help for commands."
        )
