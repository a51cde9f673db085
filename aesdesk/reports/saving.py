import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trainer.checkpoint.drafts import draft_folder
from trainer.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only once it is complete."""
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(13, "it is read-only")
        with draft_folder(path.parent) as folder:
            draft = folder / f"draft{path.suffix}"
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())  # a network drive may say only now that it is full
            draft.replace(path)
    except OSError as error:
        advice = (
            "Free some space, or choose another drive."
            if error.errno in (errno.ENOSPC, errno.EDQUOT)
            else "If it is open in another program, close it; otherwise choose another folder."
        )
        raise UserError(
            f"{path.name} could not be saved ({error.strerror}). {advice} "
            "Any earlier file is unchanged."
        ) from error
