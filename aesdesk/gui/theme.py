"""Light and dark: one set of colours each, for the palette, the style sheet, icons and charts."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    line: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    tint: str
    good: str
    warn: str
    warn_tint: str
    good_tint: str
    bad_tint: str
    shades: tuple[str, ...]
    bad: str
    part_tints: tuple[str, ...]  # for the parts of an argument, in their usual order


LIGHT = Theme(
    "#f3f5f9", "#ffffff", "#d9dee8", "#1b2230", "#5a6478", "#2f5fd0", "#ffffff", "#e3ebfc",
    "#17794b", "#9a4b00", "#fdf1dc", "#d9f2e3", "#fbe0de",
    ("#fff8dc", "#ffeeb0", "#ffdb70", "#ffbf3c"), "#c0272d",
    ("#e9ebf0", "#d5e2ff", "#d7f0f4", "#dff3d9", "#fde3cf", "#f8dcec", "#e8def9"),
)  # fmt: skip
DARK = Theme(
    "#1a1e26", "#232833", "#394152", "#e7eaf1", "#a3adc0", "#82a7ff", "#10182b", "#2b3a5c",
    "#62d19b", "#f4b860", "#3d3220", "#22473a", "#553036",
    ("#33332f", "#49422b", "#665420", "#8a6710"), "#ff8f8a",
    ("#363c4a", "#2b4070", "#1f4650", "#29472c", "#573b26", "#553049", "#413561"),
)  # fmt: skip

_STYLE = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
_current = LIGHT


def current() -> Theme:
    return _current


def apply(appearance: str) -> None:
    """`appearance` is light, dark or system."""
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = theme = (
        DARK if appearance == "dark" or (appearance == "system" and system_is_dark) else LIGHT
    )
    palette, role = QPalette(QColor(theme.paper), QColor(theme.window)), QPalette.ColorRole
    for colour, roles in (
        (theme.paper, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.ink, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(palette)
    if (style := _STYLE.substitute(asdict(theme))) != application.styleSheet():
        application.setStyleSheet(style)


@cache
def _icon_font() -> qtawesome.IconicFont:
    """Read in place. Left to itself, QtAwesome installs all of its fonts in Windows, for good."""
    fonts = Path(qtawesome.__file__).with_name("fonts")
    (font,), (names,) = (fonts.glob(f"materialdesignicons6*.{kind}") for kind in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font.name, names.name, str(fonts)))


def icon(name: str, colour: str = "") -> QIcon:
    made: QIcon = _icon_font().icon(
        f"mdi6.{name}", color=colour or _current.accent, color_disabled=_current.line
    )
    return made
