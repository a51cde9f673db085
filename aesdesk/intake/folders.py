"""Work handed in as files: one, a folder, or a platform's zip. Nothing is unpacked to disk."""

import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from aesdesk.grading.entries import Entry, Skipped
from aesdesk.intake import files, limits
from aesdesk.intake.documents import document_text
from aesdesk.intake.markup import tidy
from trainer.errors import UserError
from trainer.job import Job

_MOODLE = re.compile(r"(?:^|/)([^/]*?)_(\d+)_assignsubmission_(?:file|onlinetext)")
_CANVAS = re.compile(r"([^\W_][^_\s]*)(?:_late|_LATE)?_(\d+)_(?:(text|link)\.html$|(\d+)_.)")
_BLACKBOARD = re.compile(r"(.+)_([^_]+)_attempt_(\d{4}(?:-\d\d){5})(_.+|\.txt)")
_RECEIPT = "Blackboard's receipt, not the work itself."
_CLUTTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)")


@dataclass(frozen=True)
class Member:
    path: str  # with forward slashes
    size: int
    read: Callable[[], bytes]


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


@dataclass(frozen=True)
class _Owner:
    """Whose a file is, going by its name."""

    key: str
    entry: Entry
    attempt: str = ""
    not_work: str = ""  # the reason, for a file that the platform adds
    leave_out: tuple[str, ...] = ()


def _owner(path: str, name_from_folder: bool) -> _Owner:
    file = PurePosixPath(path)
    if match := _MOODLE.search(path):
        return _Owner(f"moodle {match[2]}", Entry(path, match[1], participant=match[2]))
    if match := _BLACKBOARD.fullmatch(file.name):
        receipt = _RECEIPT if match[4] == ".txt" else ""
        return _Owner(f"blackboard {match[2]}", Entry(path, school_id=match[2]), match[3], receipt)
    if (match := _CANVAS.match(file.name)) and match[1].islower():
        link = "A link, with no text to import." if match[3] == "link" else ""
        entry = Entry(path, match[1], school_id=match[2])
        return _Owner(f"canvas {match[2]}", entry, "", link, ("h1",) if match[3] else ())
    name = file.parent.name if name_from_folder else file.stem
    numbered = re.fullmatch(r"(\d{3,})[\s_-]*(\D*)|(\D+?)[\s_-]+(\d{5,})", name)
    school_id = (numbered[1] or numbered[4]) if numbered else ""
    name = (numbered[2] or numbered[3] or "") if numbered else name
    entry = Entry(path, " ".join(name.replace("_", " ").split()), school_id)
    return _Owner(str(file.parent) if name_from_folder else path, entry)


def read_members(members: Sequence[Member], job: Job) -> tuple[list[Entry], list[Skipped]]:
    """Several files of one attempt are joined in order; several attempts become versions."""
    limits.check_count(len(members), limits.FILES, "files")
    limits.check_size(
        sum(member.size for member in members), limits.ARCHIVE_BYTES, "Unpacked, this"
    )
    members = [replace(m, path=unicodedata.normalize("NFC", tidy(m.path))) for m in members]
    skipped = [Skipped(m.path, "A hidden system file.") for m in members if _CLUTTER.search(m.path)]
    members = [member for member in members if not _CLUTTER.search(member.path)]
    by_folder = _one_folder_a_pupil([PurePosixPath(member.path) for member in members])

    entries: dict[str, Entry] = {}
    attempts: dict[str, dict[str, list[str]]] = {}
    names: dict[str, str] = {}
    characters = 0
    for done, member in enumerate(members):
        job.check()
        job.progress(done, len(members), "Reading files")
        owner = _owner(member.path, by_folder)
        try:
            if owner.not_work == _RECEIPT:
                named = re.match(r"Name: (.+) \(", document_text(member.read(), member.path))
                names[owner.key] = named[1] if named else ""
            if owner.not_work:
                raise UserError(owner.not_work)
            text = document_text(member.read(), member.path, owner.leave_out)
        except UserError as error:
            skipped.append(Skipped(member.path, str(error)))
            continue
        characters += len(text)
        limits.check_count(characters, limits.TOTAL_CHARACTERS, "characters")
        entry = entries.setdefault(owner.key, owner.entry)
        if entry is not owner.entry:
            entry.where += f", {member.path}"
        parts = attempts.setdefault(owner.key, {}).setdefault(owner.attempt, [])
        # The same essay handed in as both docx and PDF is still one essay.
        if text.split() not in [part.split() for part in parts]:
            parts.append(text)

    for key, entry in entries.items():
        entry.name = names.get(key, entry.name)
        texts = ["\n\n".join(parts).strip() for _, parts in sorted(attempts[key].items())]
        *entry.earlier, entry.text = [text for text in texts if text] or [""]
    return list(entries.values()), skipped


def _one_folder_a_pupil(paths: list[PurePosixPath]) -> bool:
    """True for Ana Silva/essay.docx, Sam Lee/story.docx; false for 10A/Ana.docx, 10B/Sam.docx."""
    folders = Counter(path.parent for path in paths)
    if len(folders) < 2 or PurePosixPath() in folders or len(paths) > 1.5 * len(folders):
        return False
    return not any(re.search(r"\b\d{1,2}[A-Za-z]?\b", folder.name) for folder in folders)
