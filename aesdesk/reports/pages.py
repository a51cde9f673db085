"""Pages to print, as simple HTML: feedback for a pupil, and the record behind a grade."""

from collections.abc import Sequence
from datetime import datetime
from html import escape

from aesdesk.grading import results
from aesdesk.grading.gradebook import Gradebook, Work
from aesdesk.grading.records import MarkChange, Note
from aesdesk.grading.rubric import Rubric
from trainer.marks.scales import show


def _text(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    top = "".join(f'<th align="left" bgcolor="#e8edf7">{_text(cell)}</th>' for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{_text(c)}</td>' for c in row)}</tr>" for row in rows)
    return (
        '<table width="100%" cellpadding="5" border="1" style="border-collapse: collapse; '
        f'border-color: #c5ccd8; border-style: solid"><tr>{top}</tr>{body}</table>'
    )


def _heading(book: Gradebook, work: Work) -> str:
    submission = work.submission
    total = results.teacher_total(submission, book.rubric)
    result = (
        submission.absence or "Not marked"
        if total is None
        else results.result_in_words(total, book.rubric)
    )
    place = f"{book.assignment.title} · {book.class_names[submission.pupil.class_id]}"
    return (
        f'<h1>{_text(submission.pupil.name)}</h1><p style="color: #555">{_text(place)}'
        f"{_text(' · ' + submission.pupil.shown_id) if submission.pupil.shown_id else ''}</p>"
        f'<h2 style="color: #2f5597">{_text(result)}</h2>'
    )


def _annotated(text: str, notes: Sequence[Note]) -> str:
    """The text with commented passages underlined and numbered. Passages may overlap."""
    cuts = sorted({0, len(text), *(n.start for n in notes), *(n.end for n in notes)})
    pieces = []
    for start, end in zip(cuts, cuts[1:], strict=False):
        piece = _text(text[start:end])
        if any(note.start <= start < note.end for note in notes):
            piece = f'<u style="background-color: #fff3c4">{piece}</u>'
        numbers = [f"[{at}]" for at, note in enumerate(notes, start=1) if note.end == end]
        pieces.append(piece + (f"<sup>{''.join(numbers)}</sup>" if numbers else ""))
    return f'<p style="line-height: 125%">{"".join(pieces)}</p>'


def feedback_page(book: Gradebook, work: Work, with_suggestions: bool = False) -> str:
    submission = work.submission
    suggested = book.suggester.suggest(submission.outputs)
    described = any(criterion.levels for criterion in book.rubric.criteria)
    header = [
        "Criterion",
        "Mark",
        *["Level"] * described,
        *["Model's suggestion"] * with_suggestions,
    ]
    rows = []
    for criterion in book.rubric.criteria:
        mark = submission.marks[criterion.key].value
        weight = f" (×{show(criterion.weight)})" if criterion.weight != 1 else ""
        row = [criterion.name + weight, f"{show(mark)}\u00a0/\u00a0{show(criterion.scale.high)}"]
        row += [criterion.descriptor(mark)] * described
        row += [
            show(suggested[criterion.key]) if criterion.key in suggested else ""
        ] * with_suggestions
        rows.append(row)

    parts = [_heading(book, work), _table(header, rows)]
    if submission.comment or work.notes:
        parts.append(f"<h3>Comments</h3><p>{_text(submission.comment)}</p>")
        parts += [
            f"<p>[{at}] {_text(note.text)}</p>" for at, note in enumerate(work.notes, start=1)
        ]
    if work.text:
        parts.append("<h3>Your work</h3>" + _annotated(work.text, work.notes))
    return "".join(parts)


def _when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S %Z}"


def _rubric_table(rubric: Rubric) -> str:
    rows = [
        (
            c.name,
            f"{c.scale}, step {show(c.scale.step)}, weight {show(c.weight)}",
            "\n".join(f"{show(mark)}: {words}" for mark, words in sorted(c.levels, reverse=True)),
        )
        for c in rubric.criteria
    ]
    grades = ", ".join(f"{label} from {show(start)}%" for start, label in sorted(rubric.boundaries))
    return _table(("Criterion", "Marks", "Levels"), rows) + f"<p>{_text(grades)}</p>"


def grade_record(book: Gradebook, work: Work, changes: Sequence[MarkChange]) -> str:
    """The history is built from what was stored with each mark, so retraining cannot alter it."""
    rubrics = list(dict.fromkeys([*(change.rubric for change in changes), book.rubric]))
    version_numbers = {version.id: str(at) for at, version in enumerate(work.versions, start=1)}
    rows = []
    for change in changes:
        name = next((c.name for c in change.rubric.criteria if c.key == change.criterion), "")
        way = "accepted suggestion" if change.accepted else "typed"
        rows.append(
            (
                _when(change.at),
                name,
                "removed" if change.value is None else f"{show(change.value)} ({way})",
                "none"
                if change.suggested is None
                else f"{show(change.suggested)} by {change.scorer}",
                str(rubrics.index(change.rubric) + 1),
                version_numbers.get(change.version_id or 0, "none"),
            )
        )
    header = ("Time", "Criterion", "Teacher's mark", "Suggestion then", "Rubric", "Text")
    parts = [_heading(book, work), "<h3>Every change of mark</h3>", _table(header, rows)]
    if work.submission.comment:
        parts.append(f"<h3>Comment</h3><p>{_text(work.submission.comment)}</p>")
    for number, rubric in enumerate(rubrics, start=1):
        now = ", in force now" if rubric == book.rubric else ""
        parts.append(f"<h3>Rubric {number}{now}</h3>{_rubric_table(rubric)}")
    for number, version in enumerate(work.versions, start=1):
        counts = ", which counts" if version.id == work.submission.version_id else ""
        parts.append(
            f"<h3>Text {number}{counts}</h3>"
            f'<p style="color: #555">Added {_when(version.added_at)} from {_text(version.origin)}</p>'
            f"<p>{_text(version.text)}</p>"
        )
    return "".join(parts)
