"""From a scorer's outputs to suggestions on the teacher's own criteria."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist, fmean, pstdev

from aesdesk.grading.records import Placement, Submission
from aesdesk.grading.rubric import Rubric, RubricCriterion
from trainer.checkpoint.manifest import Manifest

OVERALL = "overall"
FEWEST_TO_CENTRE_ON = 8
_UNTESTED_ERROR = 0.15  # of the range: what is assumed of a starter
_LEAST_SPREAD = 0.15  # so that a very even class is not torn apart by tiny differences


def output_names(scorer: Manifest) -> list[str]:
    """A starter with no overall output of its own offers the mean of its others under that name."""
    names = [criterion.name for criterion in scorer.criteria]
    return [OVERALL, *names] if scorer.is_starter and OVERALL not in names else names


def usual_outputs(submissions: Sequence[Submission]) -> list[Mapping[str, float]]:
    """Flagged work would drag the centre of a class."""
    return [s.outputs for s in submissions if s.outputs and not s.flags]


def centred_on(placement: Placement, outputs: Sequence[Mapping[str, float]]) -> Placement:
    """With a reference from these pupils, if it is wanted, has none yet, and there are enough."""
    if not placement.centred or placement.reference or len(outputs) < FEWEST_TO_CENTRE_ON:
        return placement
    columns = {name: [row[name] for row in outputs] for name in outputs[0]}
    reference = {
        name: [fmean(values), max(pstdev(values), _LEAST_SPREAD)]
        for name, values in columns.items()
    }
    return replace(placement, reference=reference)


class Suggester:
    def __init__(self, rubric: Rubric, scorer: Manifest, placement: Placement) -> None:
        self.rubric, self.scorer, self.placement = rubric, scorer, placement
        self._scales = {criterion.name: criterion.scale for criterion in scorer.criteria}
        self._reference = scorer.reference | placement.reference
        self.links = {c.key: output for c in rubric.criteria if (output := self._link(c))}

    def _link(self, criterion: RubricCriterion) -> str:
        """A criterion that nobody chose or taught an output for is left to the teacher."""
        names = output_names(self.scorer)
        if criterion.output in names:
            return criterion.output
        if self.scorer.is_starter or criterion.output == criterion.NO_OUTPUT:
            return ""
        if len(names) == len(self.rubric.criteria) == 1:
            return names[0]
        return next((name for name in names if name.casefold() == criterion.name.casefold()), "")

    def unrounded(self, criterion: RubricCriterion, outputs: Mapping[str, float]) -> float:
        return criterion.scale.clip(self._unclipped(criterion, outputs))

    def in_marks(self, criterion: RubricCriterion, shift: Mapping[str, float]) -> float:
        """What a change in the outputs comes to on the criterion's scale."""
        return self._unclipped(criterion, shift) - self._unclipped(
            criterion, dict.fromkeys(shift, 0)
        )

    def _unclipped(self, criterion: RubricCriterion, outputs: Mapping[str, float]) -> float:
        output, scale = self.links[criterion.key], criterion.scale
        if self.scorer.is_starter:
            names = [output] if output in outputs else list(outputs)
            reference = self._reference
            standing = fmean((outputs[n] - reference[n][0]) / reference[n][1] for n in names)
            share = self.placement.typical + self.placement.spread * standing
        elif (own := self._scales[output]) == scale:
            return outputs[output]
        else:
            share = (outputs[output] - own.low) / own.span
        return scale.low + share * scale.span

    def suggest(self, outputs: Mapping[str, float] | None) -> dict[str, float]:
        """An allowed mark for each linked criterion, by key."""
        linked = [c for c in self.rubric.criteria if c.key in self.links]
        return {c.key: c.scale.snap(self.unrounded(c, outputs)) for c in linked} if outputs else {}

    def likely_range(
        self, criterion: RubricCriterion, outputs: Mapping[str, float] | None
    ) -> tuple[float, float] | None:
        """The marks between which the teacher's should fall nine times in ten."""
        output, scale = self.links.get(criterion.key, ""), criterion.scale
        error = self.scorer.likely_error(output)
        if not outputs or error is None:
            return None
        centre, reach = self.unrounded(criterion, outputs), error * scale.span
        # Only whole steps inside the reach count, and the suggestion itself always does.
        inward = max(reach - scale.step / 2, 0)
        return scale.snap(centre - inward), scale.snap(centre + inward)

    def expected_error(self, submission: Submission) -> float:
        """How far the teacher's marks will probably be from the suggestions, in weighted marks.

        It is large for an odd text, and for a score that lies between two marks.
        """
        total = 0.0
        for criterion in self.rubric.criteria:
            if submission.outputs and (output := self.links.get(criterion.key)):
                scale, centre = criterion.scale, self.unrounded(criterion, submission.outputs)
                usual = (self.scorer.usual_error(output) or _UNTESTED_ERROR) * scale.span
                # The usual error includes that of the teacher's own rounding to a step.
                spread = max(usual**2 - scale.step**2 / 12, usual**2 / 4) ** 0.5
                mark = NormalDist(centre, spread * submission.doubt)
                step = max(scale.step, scale.span / 100)
                edges = [scale.low + (at + 0.5) * step for at in range(round(scale.span / step))]
                beyond = (mark.cdf(e) if e < centre else 1 - mark.cdf(e) for e in edges)
                total += criterion.weight * step * sum(beyond)
        return total
