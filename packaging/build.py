"""Build the self-contained folder dist/aesdesk: python packaging/build.py

Run it in an environment that has aesdesk installed with its `package` extra.
"""

import shutil
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import PyInstaller.__main__
from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, FOLDER = ROOT / "build", ROOT / "dist" / "aesdesk"


def draw_icon() -> None:
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(256, 256, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "aesdesk.svg")).render(painter)
    image.save(str(BUILD / "aesdesk.png"))


def needed_by(name: str, found: dict) -> dict:
    """Every installed distribution that this one needs, by name."""
    for requirement in map(Requirement, distribution(name).requires or ()):
        extras = ("", "crypto") if name == "pypdf" else ("",)
        marker = requirement.marker
        if marker is None or any(marker.evaluate({"extra": extra}) for extra in extras):
            try:
                needed = distribution(requirement.name)
            except PackageNotFoundError:
                continue
            if needed.name not in found:
                found[needed.name] = needed
                needed_by(needed.name, found)
    return found


def gather_licences(target: Path) -> None:
    target.mkdir()
    lines = ["aesdesk includes Python, under the PSF licence, and these:", ""]
    for name, package in sorted(needed_by("aesdesk", {}).items(), key=lambda p: p[0].lower()):
        facts = package.metadata
        classed = [
            c.rpartition(":: ")[2]
            for c in facts.get_all("Classifier", [])
            if c.startswith("License")
        ]
        licence = (
            facts.get("License-Expression")
            or ", ".join(classed)
            or facts.get("License", "see its folder")
        )
        lines.append(f"{name} {package.version}: {licence.strip().splitlines()[0]}")
        for file in package.files or ():
            if (
                any(word in str(file).lower() for word in ("licen", "copying", "notice"))
                and ".py" not in file.suffix
            ):
                (target / name).mkdir(exist_ok=True)
                shutil.copyfile(
                    file.locate(), target / name / "_".join(file.parts[1:] or file.parts)
                )
    lines += [
        "",
        "Qt and PySide6 are used unchanged under the LGPL 3.0, as shared libraries that you may replace.",
        "Their source is at https://download.qt.io/official_releases/.",
        "The scorers' licences are in their model cards, in this folder.",
    ]
    (target / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    for card in (ROOT / "resources" / "scorers").glob("*/README.md"):
        shutil.copyfile(card, target / f"{card.parent.name}-scorer.md")
    for text in (
        *Path(sys.base_prefix).glob("LICENSE.txt"),
        *Path(sys.base_prefix).glob("lib/python*/LICENSE.txt"),
    ):
        shutil.copyfile(text, target / "Python.txt")
    for text in Path("/usr/share/common-licenses").glob("*GPL-3"):  # Qt's wheels leave them out
        shutil.copyfile(text, target / f"{text.name}.txt")


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    draw_icon()
    paths = ["--workpath", str(BUILD), "--distpath", str(FOLDER.parent)]
    PyInstaller.__main__.run([str(HERE / "aesdesk.spec"), "--noconfirm", *paths])
    gather_licences(FOLDER / "licences")
    shutil.copyfile(BUILD / "aesdesk.png", FOLDER / "aesdesk.png")
    if sys.platform == "linux":
        for name in ("aesdesk.desktop", "add-to-menu.sh"):
            shutil.copy(HERE / name, FOLDER)
        # These hold 100 MB of symbols. Stripping every library can break those patched for wheels.
        for pattern in ("_internal/torch/lib/libtorch_*.so", "_internal/libpython*"):
            for library in FOLDER.glob(pattern):
                subprocess.run(["strip", library], check=True)
    size = sum(file.lstat().st_size for file in FOLDER.rglob("*"))
    print(f"{FOLDER}: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
