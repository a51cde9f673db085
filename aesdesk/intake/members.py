"""The files in a folder or a zip, and in the zips inside it. Nothing is unpacked to disk."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from aesdesk.intake import files, limits
from aesdesk.intake.markup import tidy
from trainer.errors import UserError

_CLUTTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)")
_DEEPEST_ZIP = 2


@dataclass(frozen=True)
class Member:
    path: str  # with forward slashes
    size: int
    read: Callable[[], bytes]

    @property
    def is_clutter(self) -> bool:
        return _CLUTTER.search(self.path) is not None


def folder_members(folder: Path) -> list[Member]:
    found = list(islice((p for p in folder.rglob("*") if p.is_file()), limits.FILES + 1))
    return [file_member(path, path.relative_to(folder).as_posix()) for path in sorted(found)]


def file_member(path: Path, name: str) -> Member:
    return Member(name, path.stat().st_size, partial(files.read_bytes, path))


def zip_members(archive: zipfile.ZipFile) -> list[Member]:
    def read(info: zipfile.ZipInfo) -> bytes:
        if info.flag_bits & 1:
            raise UserError("Unreadable: the zip is protected by a password. Unpack it first.")
        limits.check_size(info.file_size, limits.FILE_BYTES, "This file")
        with files.parsing("file"), archive.open(info) as file:
            return file.read(info.file_size)

    def name(info: zipfile.ZipInfo) -> str:
        # macOS writes UTF-8 names without setting the flag that says so.
        try:
            return (
                info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
            )
        except UnicodeError:
            return info.filename

    return [
        Member(name(info).replace("\\", "/"), info.file_size, partial(read, info))
        for info in archive.infolist()
        if not info.is_dir()
    ]


def opened(members: Sequence[Member]) -> list[Member]:
    """With each zip replaced by its files, and all of it within the limits."""
    count = size = 0

    def walk(level: Sequence[Member], depth: int) -> Iterator[Member]:
        nonlocal count, size
        count, size = count + len(level), size + sum(member.size for member in level)
        limits.check_count(count, limits.FILES, "files")
        limits.check_size(size, limits.ARCHIVE_BYTES, "Unpacked, this")
        for member in level:
            inside = _inside(member) if depth < _DEEPEST_ZIP else []
            yield from walk(inside, depth + 1) if inside else [member]

    return [replace(m, path=unicodedata.normalize("NFC", tidy(m.path))) for m in walk(members, 0)]


def _inside(member: Member) -> list[Member]:
    if member.is_clutter or not member.path.lower().endswith(".zip"):
        return []

    def listed() -> list[Member]:
        with files.parsing("zip"):
            archive = zipfile.ZipFile(io.BytesIO(member.read()))
            return zip_members(archive) if files.zip_kind(archive) == "zip" else []

    try:
        found = listed()
    except UserError:
        return []  # it is listed with its reason when it is read as a document
    if member.size > limits.MEGABYTE:  # many large zips would not fit in memory together
        found = [replace(m, read=partial(_read_anew, listed, at)) for at, m in enumerate(found)]
    return [replace(each, path=f"{member.path}/{each.path}") for each in found]


def _read_anew(listed: Callable[[], list[Member]], place: int) -> bytes:
    return listed()[place].read()
