"""The errors and the parts of a text, from the reading that scores it."""

from collections.abc import Iterable
from pathlib import Path

from trainer.encoder.reading import Tokens
from trainer.findings import grammar, parts
from trainer.findings.conventions import check_conventions
from trainer.findings.finding import Finding
from trainer.findings.kinds import Error, checked
from trainer.findings.language import check_language
from trainer.findings.spelling import speller
from trainer.findings.weights import load_head, token_states
from trainer.text.body import body_span
from trainer.text.tokens import Parsed
from trainer.text.words import is_blank


class Annotator:
    def __init__(self, scorers: Path) -> None:
        """`scorers` is the folder of bundled scorers."""
        self.speller = speller(scorers)
        self.grammar = load_head(scorers / "errors", grammar.GrammarHead)
        self.parts = load_head(scorers / "parts", parts.PartsHead)

    def annotate(self, text: str, read: Tokens | None, given: str = "") -> list[Finding]:
        """`read` has the shared encoder's states at the heads' depths. `given` is the prompt and the source."""
        if is_blank(text) or any(flag.kind == "not English" for flag in check_language(text)):
            return [checked()]
        parsed = Parsed(text, body_span(text))  # a name block or a reference is not prose
        errors = [*self.speller.check(parsed, given), *check_conventions(parsed)]
        if read is None or not len(read.spans):
            return [checked(), *apart(errors)]
        states = token_states(parsed.tokens, read)
        errors += self.grammar.check(parsed, states, self.speller.lexicon)
        return [checked(), *apart(errors), *self.parts.label(parsed, states)]


def apart(errors: Iterable[Finding]) -> list[Finding]:
    """In the order of the text. Of two that overlap, the one given first is kept.

    A spelling of one variety is often not shown, so it gives way to any other error.
    """
    taken: set[int] = set()  # in half characters, so that a gap between two has a place
    kept = []
    for found in sorted(errors, key=lambda f: f.kind in (Error.BRITISH, Error.AMERICAN)):
        ((start, end),) = found.spans
        places = range(2 * start + 1, 2 * end) if end > start else [2 * start]
        if taken.isdisjoint(places):
            taken.update(places)
            kept.append(found)
    return sorted(kept, key=lambda found: found.spans)
