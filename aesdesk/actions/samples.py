"""The two sample classes. Their pupils are not real, and their work is model-written."""

from aesdesk.actions.importing import Destination, Imported, write_entries
from aesdesk.actions.organising import ready_made_rubrics
from aesdesk.actions.workspace import Workspace
from aesdesk.grading.records import SAMPLE_LABEL, Assignment
from aesdesk.grading.rubric import single_mark
from aesdesk.intake.preview import read_preview, read_source
from aesdesk.paths import RESOURCES
from trainer.job import Job
from trainer.marks.scales import Scale


def add_samples(workspace: Workspace) -> Imported:
    """Returns where the sample essays went."""
    folder = RESOURCES / "samples"
    essay = Assignment(
        0, "Phones in school " + SAMPLE_LABEL, "essay",
        "Should pupils be allowed to keep their phones with them during the school day? "
        "Argue for your view, and answer the other side.",
        "", single_mark(Scale(0, 20)), (),
    )  # fmt: skip
    summary = Assignment(
        0, "The ice trade " + SAMPLE_LABEL, "summary",
        "Summarise how the trade in natural ice grew, and why it ended.",
        read_source(folder / "source.txt"),
        next(rubric for rubric in ready_made_rubrics() if rubric.name == "Summary"), (),
    )  # fmt: skip
    with workspace.database.write("Add sample classes") as connection:
        for file, assignment in (("summaries", summary), ("essays", essay)):
            entries = read_preview([folder / f"{file}.csv"]).entries
            destination = Destination(f"Sample {file} {SAMPLE_LABEL}", assignment)
            new = [None] * len(entries)
            imported = write_entries(connection, "the samples", entries, new, destination, Job())
    return imported
