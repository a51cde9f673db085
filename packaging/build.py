"""Build the self-contained folder dist/aesdesk and, on Windows, its installer.

Run it in an environment that has aesdesk installed with its `package` extra. The installer needs NSIS.
"""

import argparse
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from licences import gather_licences

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, FOLDER = ROOT / "build", ROOT / "dist" / "aesdesk"


def draw_icons() -> None:
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(256, 256, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "aesdesk.svg")).render(painter)
    image.save(str(BUILD / "aesdesk.png"))
    Image.open(BUILD / "aesdesk.png").save(BUILD / "aesdesk.ico")


def build_folder() -> None:
    BUILD.mkdir(exist_ok=True)
    draw_icons()
    paths = ["--workpath", str(BUILD), "--distpath", str(FOLDER.parent)]
    PyInstaller.__main__.run([str(HERE / "aesdesk.spec"), "--noconfirm", *paths])
    gather_licences(FOLDER / "licences")
    if sys.platform == "linux":
        for file in (BUILD / "aesdesk.png", HERE / "aesdesk.desktop", HERE / "add-to-menu.sh"):
            shutil.copy(file, FOLDER)
        # These hold 100 MB of symbols. Stripping every library can break those patched for wheels.
        for pattern in ("_internal/torch/lib/libtorch_*.so", "_internal/libpython*"):
            for library in FOLDER.glob(pattern):
                subprocess.run(["strip", library], check=True)
    size = sum(file.lstat().st_size for file in FOLDER.rglob("*"))
    print(f"{FOLDER}: {size / 1e6:.0f} MB")
    version = runpy.run_path(str(ROOT / "aesdesk" / "__init__.py"))["__version__"]
    facts = f"!define VERSION {version}\n!define KILOBYTES {size // 1024}\n"
    (BUILD / "facts.nsh").write_text(facts, encoding="utf-8")


def find_nsis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    return (
        shutil.which("makensis")
        or shutil.which("makensis", path=usual)
        or sys.exit("The installer needs NSIS 3, from nsis.sourceforge.io. Or add --folder-only.")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="make no installer")
    folder_only = parser.parse_args().folder_only or sys.platform != "win32"
    nsis = None if folder_only else find_nsis()
    sys.path.insert(0, str(ROOT))
    build_folder()
    if nsis:
        subprocess.run([nsis, "-V2", HERE / "installer.nsi"], check=True)


if __name__ == "__main__":
    main()
