"""A clone made as Git for Windows makes it, run by someone whose home folder is empty."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import read_csv, sample_texts, write_csv

ROOT = Path(__file__).parent.parent
WINDOW = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog
from aesdesk.gui.launch import open_window
from tests.helpers import bring_in, entries_of

application, window = open_window()
imported = bring_in(window.session.workspace, entries_of(["Phones help us to learn."]))
window.go_to(imported.class_id, imported.assignment_id)
QFileDialog(window, options=QFileDialog.Option.DontUseNativeDialog).deleteLater()
timer = QTimer(interval=50, timeout=lambda: window.scoring.task or window.close())
timer.start()
application.exec()
assert not window.assignment.whole.unscored()
"""


def run_at_home(home, folder, *arguments):
    """With none of the switches that this process has been given, or has set."""
    kept = ("PATH", "SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "QT_QPA_PLATFORM")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"), str(home))
    environment |= {"AESDESK_HOME": str(home / "data"), "PYTHONPATH": str(folder)}
    home.mkdir()
    subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, check=True, timeout=300
    )
    written = [path.relative_to(home) for path in home.rglob("*") if path.is_file()]
    caches = ("fontconfig", "fontlist")  # the system's and matplotlib's lists of fonts
    return [
        path
        for path in written
        if path.parts[0] != "data" and not any(name in str(path) for name in caches)
    ]


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_a_windows_clone_scores_and_writes_nothing_at_home(tmp_path):
    clone = tmp_path / "clone"
    for folder in ("aesdesk", "trainer", "resources"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / ".gitattributes", clone)
    # Git leaves large weights alone, as it does any binary file, and would be slow to store them.
    files = [path for path in clone.rglob("*") if path.is_file() and path.stat().st_size < 5e6]
    git = ["git", "-C", clone, "-c", "core.autocrlf=true", "-c", "core.safecrlf=false"]
    outside = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    names = "\n".join(path.relative_to(clone).as_posix() for path in files)
    subprocess.run([*git, "init", "-q"], check=True, env=outside)
    subprocess.run(
        [*git, "add", "-f", "--pathspec-from-file=-"], input=names.encode(), check=True, env=outside
    )
    for path in files:
        path.unlink()
    subprocess.run([*git, "checkout-index", "--all"], check=True, env=outside)
    assert b"\r\n" in (clone / "aesdesk" / "paths.py").read_bytes()

    essays = write_csv(tmp_path / "essays.csv", [["ID", "Essay"], [1, sample_texts()[2]]])
    out = tmp_path / "scores.csv"
    assert (
        run_at_home(tmp_path / "home", clone, "-m", "aesdesk", "score", essays, "--out", out) == []
    )
    assert float(read_csv(out)[0]["overall"]) > 0


def test_the_window_and_its_worker_write_only_in_the_data_folder(tmp_path):
    assert run_at_home(tmp_path / "home", ROOT, "-c", WINDOW) == []
    assert list((tmp_path / "home" / "data" / "readings").iterdir())
