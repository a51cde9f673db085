"""Which of a starter's outputs a criterion is about, going by its name and descriptors."""

import re
from collections.abc import Sequence

# The first that the starter has wins a tie. Each cue is the start of a word.
_CUES = {
    "grammar": "gramma|accura|tense|agreement|usage|spag|gps",
    "conventions": "spell|punctua|mechanic|convention|capital|technical|spag|proofread",
    "vocabulary": "vocab|word choice|choice of word|lexi|diction|terminolog",
    "syntax": "sentence|synta|fluen|clause",
    "cohesion": "organi[sz]|structur|cohe|paragraph|flow|linking|transition|sequenc",
    "phraseology": "phras|style|expression|voice|tone\\b|register|language|idiom",
    "wording": "wording|paraphras|own words|language|style|expression|gramma|vocab|voice|spell",
    "content": "content|main idea|idea|point|cover|comprehen|understand|detail|fact|accura",
    "overall": "overall|total|holistic|marks?\\b|grade|score|result|content|idea|argu|evidence"
    "|develop|task|analy|reason|thesis|claim|detail|support|understand|knowledge",
}
_FEWEST_IN_DESCRIPTORS = 2


def likely_output(name: str, descriptors: str, outputs: Sequence[str]) -> str:
    """Empty where no output speaks to the criterion, as for handwriting."""
    if same := [output for output in outputs if output.casefold() == name.strip().casefold()]:
        return same[0]
    for text, fewest in ((name, 1), (descriptors, _FEWEST_IN_DESCRIPTORS)):
        found = {
            output: len(re.findall(rf"\b(?:{cues})", text, re.I))
            for output, cues in _CUES.items()
            if output in outputs
        }
        if found and max(found.values()) >= fewest:
            return max(found, key=found.__getitem__)
    return ""
