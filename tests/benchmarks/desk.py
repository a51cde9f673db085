"""Opening an assignment of 1,500, and moving to the next essay, as the database grows.

python -m tests.benchmarks.desk      (with a display)
"""

import tempfile
import time
from pathlib import Path
from statistics import median

from PySide6.QtWidgets import QApplication

from aesdesk.actions import marking
from aesdesk.actions.library import starter
from aesdesk.actions.scoring import fix_placement
from aesdesk.actions.workspace import Workspace
from aesdesk.gui.session import Session
from aesdesk.gui.window.main_window import MainWindow
from aesdesk.store import findings, suggestions
from tests.helpers import bring_in, entries_of, sample_texts
from trainer.findings.kinds import checked
from trainer.text.words import count_words


def add_assignment(workspace, size):
    """Scored, and half marked. The suggestions are made up: only the desk is being timed."""
    text = sample_texts()[0]
    imported = bring_in(workspace, entries_of([f"{text} {at}" for at in range(size)]))
    book = workspace.gradebook(imported.assignment_id)
    attention = [float(at % 17) for at in range(count_words(text) + 1)]
    with workspace.database.write(None) as connection:
        for at, submission in enumerate(book.submissions):
            outputs = dict.fromkeys(starter("essay").manifest.reference, 2 + at % 97 / 48.5)
            suggestions.put(connection, submission.version_id, book.basis, outputs, attention)
            findings.put(connection, submission.version_id, book.basis, [checked()])
    fix_placement(workspace, imported.assignment_id)
    book = workspace.gradebook(imported.assignment_id)
    marking.accept(workspace, book, book.submissions[::2])
    return imported.class_id, imported.assignment_id


def milliseconds(action, before=lambda: None):
    times = []
    for _ in range(15):
        before()
        QApplication.processEvents()
        started = time.perf_counter()
        action()
        QApplication.processEvents()  # painting counts
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


def main():
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(Path(home))
        other, place = add_assignment(workspace, 10), add_assignment(workspace, 1500)
        window = MainWindow(Session(workspace))
        window.show()
        for stored, added in ((1510, []), (20_000, [1849] * 10)):
            for size in added:
                add_assignment(workspace, size)
            opening = milliseconds(lambda: window.go_to(*place), lambda: window.go_to(*other))
            moving = milliseconds(lambda: window.assignment.marking.step(1))
            print(f"{stored:,} stored: open {opening:.0f} ms, next essay {moving:.0f} ms")
        window.close()
    application.quit()


if __name__ == "__main__":
    main()
