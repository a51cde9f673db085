import pytest

from aesdesk.intake.preview import read_preview


@pytest.fixture
def read(tmp_path):
    def preview(name, data, **options):
        (tmp_path / name).write_bytes(data)
        return read_preview([tmp_path / name], **options)

    return preview
