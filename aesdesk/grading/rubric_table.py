"""A rubric from a table as teachers lay one out: criteria along one side, levels along the other."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import replace

from aesdesk.grading.rubric import Rubric, RubricCriterion
from trainer.errors import UserError
from trainer.marks.scales import Scale

Table = Sequence[Sequence[str]]
Band = tuple[float, float]

_NUMBER = r"\d{1,4}(?:[.,]\d{1,2})?"
_BAND = re.compile(rf"(?<![\w.,])({_NUMBER})(?:\s*(?:[-–—]|to)\s*({_NUMBER}))?(?![\d%])")
_IN_CELL = re.compile(
    rf"^\(?{_BAND.pattern}\s*(?:\)|:|\n|(?:marks?|points?|pts?)\b[):.]?)|\({_BAND.pattern}(?: \w+)?\)$"
)
_TIMES = re.compile(rf"\s*\(?\s*(?<![a-z])[x×]\s*({_NUMBER})\s*\)?$", re.IGNORECASE)
_BEST = re.compile(r"excel|outstand|exempl|advanced|exceed|master|distinction|strong", re.I)
_WORST = re.compile(r"poor|weak|beginn|below|emerg|novice|limited|needs|not yet|unsat|inadeq", re.I)
_NOT_A_LEVEL = re.compile(
    r"(?:weight\w*|marks?|points?|score|total|comments?|out of|notes?)?\W*$", re.I
)
_HOW = "Put each level's marks in its heading, such as “Good (4)” or “13–16”."


def rubric_from(tables: Sequence[Table], like: Rubric) -> Rubric:
    """From the first table that is one. `like` lends its grades, and its criteria's keys by name."""
    refusal = UserError("There is no table here. Copy or choose one with criteria and levels.")
    for table in tables:
        try:
            criteria = _criteria(table)
        except UserError as error:
            refusal = error
            continue
        known = {criterion.name.casefold(): criterion for criterion in like.criteria}
        for place, new in enumerate(criteria):
            if old := known.get(new.name.casefold()):
                criteria[place] = replace(new, key=old.key, output=old.output)
        return replace(like, criteria=tuple(criteria))
    raise refusal


def _number(written: str) -> float:
    return float(written.replace(",", "."))


def _band(match: re.Match[str]) -> Band:
    ends = [_number(end) for end in match.groups() if end]
    return min(ends), max(ends)


def _marks_in(heading: str) -> re.Match[str] | None:
    """In "Level 4 (13-16)" the marks come last."""
    matches = list(_BAND.finditer(heading))
    ranges = [match for match in matches if match[2]]
    return (ranges or matches)[-1] if matches else None


def _heading_band(heading: str) -> Band | None:
    return _band(marks) if (marks := _marks_in(heading)) else None


def _without_marks(heading: str) -> str:
    if not (marks := _marks_in(heading)):
        return heading
    before = re.sub(
        r"(?:\b(?:level|band|score|marks?)\s*|[(\[]\s*)$", "", heading[: marks.start()], flags=re.I
    )
    after = re.sub(
        r"^\s*(?:(?:marks?|points?|pts?)\b\.?)?\s*[)\]]?", "", heading[marks.end() :], flags=re.I
    )
    return f"{before.strip()} {after.strip()}"


def _level_name(heading: str) -> str:
    """Nothing for a heading that is only a number."""
    name = heading.strip(" -–—:=,.")
    name = name[1:-1] if name.startswith("(") and name.endswith(")") else name
    return name if any(map(str.isalpha, name)) else ""


def _levelness(headings: Sequence[str]) -> float:
    """How far some headings look like those of levels, and not like criteria, numbered or not."""
    named = [h for h in headings if not _NOT_A_LEVEL.match(h)]
    like = [
        h
        for h in named
        if (_heading_band(h) and not re.match(r"\d+[.)]\s", h))
        or _BEST.search(h)
        or _WORST.search(h)
    ]
    return len(like) / max(len(named), 1)


def _criteria(table: Table) -> list[RubricCriterion]:
    rows = [[cell.strip() for cell in row] for row in table if sum(map(bool, row)) > 1]
    while len(rows) > 2 and (
        not rows[1][0] or sum(map(bool, rows[1])) > sum(map(bool, rows[0])) + 1
    ):
        del rows[0]  # a heading over several headings
    width = max(map(len, rows), default=0)
    columns = [
        c for c in zip(*(row + [""] * (width - len(row)) for row in rows), strict=True) if any(c)
    ]
    if len(rows) < 2 or len(columns) < 2:
        raise UserError(
            "A rubric's table needs headings, and at least one criterion and two levels."
        )
    lines = list(zip(*columns, strict=True))
    header, *lines = columns if _levelness(columns[0][1:]) > _levelness(lines[0][1:]) else lines
    return [_criterion(header, line) for line in lines if not _NOT_A_LEVEL.match(line[0])]


def _criterion(header: Sequence[str], line: Sequence[str]) -> RubricCriterion:
    name, weight = " ".join(line[0].split("\n")[0].split()).rstrip(":"), 1.0
    if times := _TIMES.search(name):
        name, weight = name[: times.start()], _number(times[1])
    for heading, cell in zip(header, line, strict=True):
        if heading.casefold().startswith("weight") and (given := re.search(_NUMBER, cell)):
            weight = _number(given[0])
    places = [at for at in range(1, len(header)) if not _NOT_A_LEVEL.match(header[at])]
    cells = [line[at] for at in places]
    own = [_IN_CELL.search(cell) for cell in cells]
    names = [" ".join(header[at].split()) for at in places]
    if own and all(own):
        bands = [_band(match) for match in own if match]
        cells = [_IN_CELL.sub("", cell).strip() for cell in cells]
    else:
        bands, names = _bands(names), list(map(_without_marks, names))
    if len({low for low, _ in bands}) < max(len(bands), 2):
        raise UserError(f"The levels of {name[:60]} need marks of their own. {_HOW}")
    ends = [end for band in bands for end in band]
    step = next(
        step for step in (1, 0.5, 0.25, 0.01) if step == 0.01 or not any(e % step for e in ends)
    )
    levels = sorted(
        (low, ": ".join(filter(None, [_level_name(heading), " ".join(cell.split())])))
        for (low, _), heading, cell in zip(bands, names, cells, strict=True)
    )
    scale = Scale(min(ends), max(ends), step)
    return RubricCriterion(uuid.uuid4().hex[:8], name[:100], scale, weight, tuple(levels))


def _bands(headings: Sequence[str]) -> list[Band]:
    """Levels with no marks count up from 1, if their names say which end is the best."""
    bands = [band for heading in headings if (band := _heading_band(heading))]
    if len(bands) == len(headings):
        return bands
    counted: list[Band] = [(number, number) for number in range(1, len(headings) + 1)]
    rising = bool(_WORST.search(headings[0]) or _BEST.search(headings[-1]))
    falling = bool(_BEST.search(headings[0]) or _WORST.search(headings[-1]))
    if bands or rising == falling:
        raise UserError(f"It is not clear what each level is worth. {_HOW}")
    return counted if rising else counted[::-1]
