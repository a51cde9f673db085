import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the resources inside the package; a checkout has them beside it.
RESOURCES = _PACKAGE / "_resources"
if not RESOURCES.is_dir():
    RESOURCES = _PACKAGE.parent / "resources"


def data_folder() -> Path:
    return Path(os.environ.get("AESDESK_HOME") or user_data_path("aesdesk", appauthor=False))
