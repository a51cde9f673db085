import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A folder for what is to be renamed into `parent`, removed afterwards.

    Not one of tempfile's, which are private: on Windows, what is made in them stays so when it is
    moved, and no colleague could open it on a shared drive.
    """
    folder = parent / f".draft-{uuid.uuid4().hex[:8]}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
