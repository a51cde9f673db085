import json
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from aesdesk.cli.options import (
    AsJson,
    Column,
    Device,
    Encoding,
    File,
    Points,
    SheetName,
    Source,
    one_line,
    option,
    read_file,
    source_text,
)
from aesdesk.cli.progress import reporting
from trainer.errors import UserError

if TYPE_CHECKING:
    from aesdesk.actions.batch.feedback import Annotated as AnnotatedWork

_KEY = "AESDESK_MODEL_KEY"  # not an option, which other users of a computer could see


def feedback(
    file: File,
    as_json: AsJson = False,
    source: Source = None,
    points: Points = None,
    prompt: Annotated[str, option("The task that was set.")] = "",
    spelling: Annotated[str, option("gb, us or both (the default).")] = "both",
    writing: Annotated[
        str, option("The kind of writing: argument, story, analysis, report, letter or other.")
    ] = "",
    argument: Annotated[
        bool | None,
        option("Short for --writing argument, and --writing other.", "--argument/--no-argument"),
    ] = None,
    model_url: Annotated[str, option("The address of a server of language models.")] = "",
    model: Annotated[str, option("The model on that server that comments on ideas.")] = "",
    proofread: Annotated[bool, option("Have that model proofread too.", "--proofread")] = False,
    send_away: Annotated[
        bool, option("Agree that the work leaves this computer for that model.", "--send-away")
    ] = False,
    text_column: Column = None,
    id_column: Column = None,
    name_column: Column = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    device: Device = "auto",
) -> None:
    """Find errors, parts and key points in the work in a file, and draft comments."""
    from aesdesk.actions.batch.feedback import annotate_file
    from aesdesk.grading.corrections import FeedbackChoices
    from aesdesk.grading.task.writing import Writing

    choices = FeedbackChoices(spelling=spelling.lower())
    implied = {True: Writing.ARGUMENT, False: Writing.OTHER, None: Writing.UNSTATED}[argument]
    kind = Writing.named(writing) or implied
    found = read_file(file, text_column, id_column, name_column, sheet, encoding)
    with reporting() as job:
        second, problem = None, ""
        if model_url or model or proofread or send_away:
            from aesdesk.actions.batch.second_reading import FileReader

            second = FileReader(model_url, model, os.environ.get(_KEY, ""), send_away, job)
        annotated = annotate_file(
            found, prompt, source_text(source), choices, device, job, points, kind
        )
        if second:
            annotated, problem = second.read(annotated, found.entries, proofread)
        for skipped in found.skipped:
            job.notice(f"Skipped {skipped.where}: {skipped.reason}")
    if as_json:
        print(json.dumps({"submissions": [work.as_json() for work in annotated]}))
    else:
        written_in = sys.stdout.encoding or "utf-8"
        for line in (line for work in annotated for line in _lines(work)):
            print(one_line(line).encode(written_in, "replace").decode(written_in))
    if problem:  # after all that was found, so that none of it is lost
        raise UserError(one_line(problem))


def _lines(work: "AnnotatedWork") -> Iterator[str]:
    from aesdesk.grading.corrections import KINDS

    piece, described = work.piece, work.as_json()
    yield f"{work.entry.shown_id} {work.entry.name}".strip()
    yield from (f"  {draft.kind.capitalize()}: {draft.text}" for draft in work.drafts)
    yield from (f"  {p['verdict'].capitalize()}: {p['point']}" for p in described["points"])
    for idea in work.ideas or ():
        opening = " ".join(piece.at(idea.spans[0]).split()[:6])
        yield f"  Language model's {idea.kind}: {idea.detail}   ({opening}…)"
    if work.parts:
        yield f"  Outline: {', '.join(part.kind for part in work.parts)}"
    for error in work.errors:
        around = " ".join(piece.text[max(error.start - 25, 0) : error.end + 25].split())
        by = ", from the language model" if error in work.fixes else ""
        yield f"  {KINDS[error.kind].name}{by}: {error.advice or error.written}   (…{around}…)"
    yield ""
