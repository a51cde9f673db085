"""Charts, drawn onto a matplotlib figure. Series differ in pattern or marker as well as colour."""

import math
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Any

from aesdesk.grading.distribution import distribution
from aesdesk.grading.evidence import typed_against_suggested
from aesdesk.grading.gradebook import Gradebook
from aesdesk.grading.progress import Task, Term, criteria_of, mean
from aesdesk.grading.records import Pupil
from trainer.marks.agreement import Result
from trainer.marks.scales import Scale, show

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_TITLES = 10
_OTHER_CLASSES = ("#e08a1e", "#2a9d78", "#c76b9f", "#8a8f99", "#d4553a", "#3fb0d0", "#a39a2a")


def _known(values: Sequence[float | None]) -> tuple[list[int], list[float]]:
    """The places that have a value, and their values."""
    known = {place: value for place, value in enumerate(values) if value is not None}
    return list(known), list(known.values())


@dataclass(frozen=True)
class Colours:
    ink: str
    faint: str
    paper: str
    main: str
    second: str


class Charts:
    def __init__(self, figure: "Figure", colours: Colours) -> None:
        import matplotlib

        matplotlib.rcParams["text.parse_math"] = False  # a $ in a title is only a $
        figure.clear()
        figure.set_facecolor(colours.paper)
        self._figure, self._colours = figure, colours

    def class_distribution(self, book: Gradebook) -> None:
        bands, colours = distribution(book), self._colours
        axes = self._axes("Grade" if book.rubric.boundaries else "Total", "Pupils")
        places, approved = range(len(bands)), [band.approved for band in bands]
        axes.bar(places, approved, color=colours.main, label="Your marks")
        axes.bar(
            places, [band.suggested for band in bands], bottom=approved, label="Suggestions only",
            facecolor="none", edgecolor=colours.second, hatch="////",
        )  # fmt: skip
        ranges = any("–" in band.label for band in bands)
        axes.set_xticks(places, [band.label for band in bands], rotation=45 if ranges else 0)
        axes.set_ylim(0, 1.25 * max(1, *(band.approved + band.suggested for band in bands)))
        axes.locator_params(axis="y", integer=True)
        self._legend(axes)

    def criteria(self, book: Gradebook) -> None:
        shares = sorted(
            (100 * (fmean(marks) - c.scale.low) / c.scale.span, c.name[:28])
            for c in book.rubric.criteria
            if (marks := book.marks_for(c))
        )
        if not shares:
            return self._say("Mark some work to see the strongest and weakest criteria.")
        axes = self._axes("Your average mark, as a percentage of the range", "", grid="x")
        bars = axes.barh(range(len(shares)), [s for s, _ in shares], 0.55, color=self._colours.main)
        axes.set_yticks(range(len(shares)), [name for _, name in shares])
        axes.bar_label(bars, fmt="%.0f%%", padding=4, color=self._colours.ink)
        axes.set(xlim=(0, 108), ylim=(-0.8, len(shares) - 0.2))

    def teacher_against_model(self, book: Gradebook) -> None:
        if not (totals := typed_against_suggested(book)):
            return self._say("Type some marks to compare. Accepted suggestions do not count.")
        axes, colours = (
            self._axes("Your typed total", "Suggested total", grid="both"),
            self._colours,
        )
        ends = [
            min(min(each[:2]) for each in totals) - 1,
            max(max(each[:2]) for each in totals) + 1,
        ]
        axes.plot(ends, ends, "--", color=colours.second, linewidth=0.8)
        for blind, label, fill in (
            (True, "Marked blind", colours.main),
            (False, "Suggestion in sight", "none"),
        ):
            if pairs := Counter(each[:2] for each in totals if each[2] == blind):
                axes.scatter(
                    *zip(*pairs, strict=True), [45 * count**0.8 for count in pairs.values()],
                    facecolors=fill, edgecolors=colours.main, alpha=0.75, label=label,
                )  # fmt: skip
        self._legend(axes)
        if not book.suggester.scorer.is_starter:
            caution = "Marks that it learnt from agree better than new work will."
            axes.set_title(caution, fontsize=9, color=colours.second)

    def pupil_results(self, term: Term, pupil: Pupil, name: str = "") -> None:
        """In total, or for the named criterion."""
        own = term.percents(pupil, name)
        if all(percent is None for percent in own):
            return self._say("This pupil has no marked work yet.")
        axes = self._over_time([task.assignment.title for task in term.tasks])
        for values, style, colour, label in (
            (own, "o-", self._colours.main, "This pupil"),
            ([mean(t.percents(name)) for t in term.tasks], "s--", self._colours.second, "Class average"),
        ):  # fmt: skip
            axes.plot(*_known(values), style, color=colour, label=label)
        self._legend(axes)

    def classes_over_time(
        self, titles: Sequence[str], classes: Sequence[tuple[str, Sequence[Task | None]]]
    ) -> None:
        if not titles:
            return self._say("Mark an assignment that another class has too, to compare them.")
        axes, averages = self._over_time(titles), []
        for (name, tasks), (marker, colour) in zip(classes, self._series(), strict=False):
            places, values = _known([mean(task.percents()) if task else None for task in tasks])
            axes.plot(places, values, marker=marker, color=colour, label=f" {name[:24]}")
            averages += values
        low, high = 10 * (min(averages) // 10 - 1), 10 * (max(averages) // 10 + 2)
        axes.set_ylabel("Class average, percent")
        axes.set(ylim=(low, high), yticks=range(int(low), min(int(high), 101), 10))
        self._legend(axes, columns=4)

    def classes_on_a_task(self, classes: Sequence[tuple[str, Task]]) -> None:
        """The spread of each class's totals, and beside it their averages by criterion."""
        criteria, ink = criteria_of([classes[0][1]]), self._colours.ink
        spread = self._axes(
            "Total, percent. A box holds the middle half.", "", (1, 1 + bool(criteria), 1), "x"
        )
        by_criterion = criteria and self._axes("Class average, percent", "", (1, 2, 2), "x")
        names, lines = [], {"color": ink, "linewidth": 0.9}
        for place, ((name, task), (marker, colour)) in enumerate(
            zip(classes, self._series(), strict=False)
        ):
            totals = task.percents()
            names.append(f"{name[:24]}\n{len(totals)} marked")
            spread.boxplot(
                [totals], positions=[place], orientation="horizontal", widths=0.5, whis=(0, 100),
                patch_artist=True, manage_ticks=False, boxprops={"facecolor": colour, "alpha": 0.6},
                medianprops=lines | {"linewidth": 2}, whiskerprops=lines, capprops=lines,
            )  # fmt: skip
            if by_criterion:
                rows, values = _known([mean(task.percents(each)) for each in criteria])
                shifted = [row + 0.6 * (place + 0.5) / len(classes) - 0.3 for row in rows]
                by_criterion.plot(values, shifted, marker, color=colour, label=f" {name[:24]}")
        for axes, labels in ((spread, names), (by_criterion, [each[:24] for each in criteria])):
            if axes:
                axes.set_yticks(range(len(labels)), labels)
                axes.set(xlim=(-2, 102), ylim=(len(labels) - 0.4, -0.6))
        if by_criterion:
            self._legend(by_criterion, columns=1)

    def marks(self, name: str, marks: Sequence[float], scale: Scale) -> None:
        axes = self._axes(name, "Texts")
        ends = (scale.low - scale.step / 2, scale.high + scale.step / 2)
        axes.hist(marks, min(scale.levels, 61), range=ends, rwidth=0.85, color=self._colours.main)
        axes.locator_params(integer=True)

    def training_curves(self, history: Sequence[Mapping[str, float]], epochs: int) -> None:
        curves = (("loss", "Training loss"), ("qwk", "Agreement (QWK) on texts set aside"))
        for place, (key, label) in enumerate(curves, start=1):
            axes = self._axes("Epoch", label, (1, 2, place))
            points = [row["epoch"] for row in history], [row[key] for row in history]
            axes.plot(*points, "o-", color=self._colours.main)
            # Fitted to the points, a crawl from 0.01 to 0.02 would look like a triumph.
            top = 1 if key == "qwk" else 1.1 * max(points[1], default=0) or 1
            axes.set(xlim=(0.5, epochs + 0.5), ylim=(min([0, *points[1]]) - 0.03 * top, top))
            axes.locator_params(axis="x", integer=True)

    def confusion(self, result: Result) -> None:
        scale, colours = result.scale, self._colours
        pooled = -(-scale.levels // 21)  # steps to a square, on a long scale
        counts = Counter(
            (scale.level(mark) // pooled, scale.level(score) // pooled)
            for mark, score in zip(result.marks, result.scores, strict=True)
        )
        axes = self._axes("Your mark", "Its suggestion", grid="")
        first, last = min(min(pair) for pair in counts), max(max(pair) for pair in counts)
        ends, most = (first - 0.5, last + 0.5), max(counts.values())
        axes.plot(ends, ends, "--", color=colours.second, linewidth=0.8, zorder=0)
        for (mark, score), count in counts.items():
            strength = 0.12 + 0.5 * count / most
            axes.bar(mark, 0.94, 0.94, score - 0.47, color=colours.main, alpha=strength)
            axes.text(mark, score, count, ha="center", va="center", color=colours.ink, size=8)
        ticks = range(first, last + 1, 1 + (last - first) // 12)
        labels = [show(scale.mark_at(tick * pooled)) for tick in ticks]
        axes.set(xticks=ticks, xticklabels=labels, yticks=ticks, yticklabels=labels)
        axes.set(xlim=ends, ylim=ends)

    def _axes(
        self, across: str, up: str, place: tuple[int, int, int] = (1, 1, 1), grid: Any = "y"
    ) -> Any:
        colours, axes = self._colours, self._figure.add_subplot(*place)
        axes.set_facecolor(colours.paper)
        axes.set_xlabel(across, color=colours.ink, size=9)
        axes.set_ylabel(up, color=colours.ink, size=9)
        axes.tick_params(colors=colours.ink, labelsize=9, length=0, pad=5)
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.spines["bottom"].set_color(colours.faint)
        axes.set_axisbelow(True)
        if grid:
            axes.grid(axis=grid, color=colours.faint, linewidth=0.7)
        return axes

    def _over_time(self, titles: Sequence[str]) -> Any:
        axes, places = self._axes("", "Percent"), range(len(titles))
        named = places[:: -math.ceil(len(titles) / _MOST_TITLES)]
        width = max(90 // max(len(named), 3), 10)
        labels = [textwrap.fill(titles[at], width, max_lines=3, placeholder="…") for at in named]
        axes.set_xticks(named, labels)
        axes.set(ylim=(0, 118), yticks=range(0, 101, 20), xlim=(-0.5, len(titles) - 0.5))
        return axes

    def _series(self) -> list[tuple[str, str]]:
        return [*zip("osD^vPX*", (self._colours.main, *_OTHER_CLASSES), strict=True)]

    def _legend(self, axes: Any, columns: int = 2) -> None:
        axes.legend(
            frameon=False, labelcolor=self._colours.ink, fontsize=9, ncols=columns, loc="upper left"
        )

    def _say(self, message: str) -> None:
        self._figure.text(0.5, 0.5, message, ha="center", color=self._colours.ink)
