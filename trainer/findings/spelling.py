"""Misspelt words. Names, the source's words and whatever is not plainly English are let be."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rapidfuzz.distance import OSA

from trainer.findings.edits import in_case_of
from trainer.findings.finding import Finding
from trainer.findings.kinds import Error, error, fix_of
from trainer.findings.lexicon import Lexicon
from trainer.findings.suggesting import Suggester, frequency
from trainer.text.english1.features import zipf
from trainer.text.tokens import ABBREVIATIONS, Parsed, Token
from trainer.text.words import plain_words

_CHECKED = re.compile(r"[A-Za-z][a-z]*(?:['’][a-z]+)?|[A-Z]{6,}")  # not NASA, iPhone, café or 3rd
_LONGEST = 24
_CONTRACTIONS = {
    word.replace("'", "").lower(): word
    for word in "don't doesn't didn't can't won't isn't aren't wasn't weren't haven't hasn't hadn't "
    "wouldn't couldn't shouldn't I'm I've you're you've you'll you'd they're they've they'll they'd "
    "we've he's she's that's there's what's it'll would've could've should've o'clock "
    "today's tonight's tomorrow's yesterday's everyone's everybody's someone's somebody's anyone's "
    "children's women's men's".split()
}
_AFTER_THERE_IS = re.compile(
    r" (?:an?|the|no\w*|some\w*|any\w*|al(?:so|ways|ot)|many|more|lots|only|just|never|one|two)\b"
)
_ENDINGS = ("'s", "'ll", "'d", "'ve", "'re")
_PREFIXES = tuple(
    "un non re pre post anti co sub multi micro over under inter semi bio eco".split()
)
_SUFFIXES = ("less", "ness", "like", "ish", "able", "wide")
_COMMONER = 1.0  # a slip is at least ten times rarer than its word, or it is a word itself
_SURE_FIX = 0.45
_MOST_LOOKED_UP = 1000  # different unknown words in one text


class Speller:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.suggester = lexicon, Suggester(lexicon)

    def check(self, parsed: Parsed, given: str = "") -> Iterator[Finding]:
        """`given` is the prompt and the source, whose words are accepted."""
        accepted = {word.removesuffix("'s") for word in plain_words(given)}
        used = Counter(token.plain for token in parsed.tokens)
        names = {
            token.plain
            for at, token in enumerate(parsed.tokens)
            if token.text[0].isupper() and at not in parsed.starts
        }
        familiar, unknown = accepted | used.keys(), set[str]()
        for at, token in enumerate(parsed.tokens):
            word, named = token.plain, token.text[0].isupper() and token.plain in names
            if word in self.lexicon.words:
                if not named and word not in accepted:
                    yield from self._other_variety(token)
                continue
            if not _CHECKED.fullmatch(token.text) or len(word) > _LONGEST:
                continue
            if word == "theres" and not _AFTER_THERE_IS.match(parsed.text, token[1]):
                yield error(Error.SPELLING, token[:2], 0.98)  # as likely to be "theirs"
            elif word == "ect":
                yield error(Error.SPELLING, token[:2], 0.98, in_case_of(token.text, "etc"))
            elif word in _CONTRACTIONS:
                fix = in_case_of(token.text, _CONTRACTIONS[word])
                yield error(Error.APOSTROPHE, token[:2], 0.98, fix)
            elif not named and word not in accepted and (form := self._irregular(word)):
                yield error(Error.SPELLING, token[:2], 0.9, in_case_of(token.text, form))
            elif not _is_part_of_something(parsed, at) and len(unknown) < _MOST_LOOKED_UP:
                if word in self.lexicon.names and self._is_name(word):
                    if token.text.islower() and (at in parsed.starts or word not in given.split()):
                        yield error(Error.CAPITAL, token[:2], 0.9, self.lexicon.names[word])
                elif word.removesuffix("'s") not in accepted and not self._is_formed(token):
                    unknown.add(word)
                    yield from self._misspelt(token, named, used[word], familiar)

    def respelt(self, text: str) -> str:
        pieces, done = [], 0
        for found in self.check(Parsed(text)):
            if found.kind in (Error.SPELLING, Error.APOSTROPHE) and (fix := fix_of(found)):
                pieces += [text[done : found.spans[0][0]], fix]
                done = found.spans[0][1]
        return "".join([*pieces, text[done:]])

    def _other_variety(self, token: Token) -> Iterator[Finding]:
        for kind, others in (
            (Error.BRITISH, self.lexicon.american_for),
            (Error.AMERICAN, self.lexicon.british_for),
        ):
            if token.plain in others:
                yield error(kind, token[:2], 0.9, in_case_of(token.text, others[token.plain]))

    def _irregular(self, word: str) -> str | None:
        """The form that is meant by one such as "choosed" or "companys"."""
        for ending, lemma, form in (("ed", "base", "past"), ("s", "singular", "plural")):
            stem = word.removesuffix(ending)
            for base in (stem, f"{stem}e", stem[:-1] if stem[-2:-1] == stem[-1:] else stem):
                forms = self.lexicon.forms(base) if stem != word and zipf(base) > 4.3 else {}
                fits = forms.get(lemma) == base and (form == "past" or base == stem)
                if fits and not forms[form].startswith(base) and not self.lexicon.knows(word):
                    return forms[form]
        return None

    def _is_name(self, word: str) -> bool:
        """The lists have "wil" as a name, but it is far more often a slip."""
        if len(word) < 4:
            return word in ("tv", "uk", "usa")
        best = self.suggester.suggestions(word)[:1]
        rival = best and OSA.distance(word, best[0][0]) == 1 and frequency(best[0][0]) - zipf(word)
        return zipf(word) >= 4.2 or (zipf(word) >= 3 and (rival or 0) < 1.5)

    def _is_formed(self, token: Token) -> bool:
        """Whether it is a known word with an ending, or a name."""
        word, knows = token.plain, self.lexicon.knows
        if token.text[0].isupper() and (knows(word) or knows(word.removesuffix("s"))):
            return word.removesuffix("s") not in self.lexicon.words
        return any(word.endswith(end) and knows(word.removesuffix(end)) for end in _ENDINGS)

    def _is_coined(self, word: str) -> bool:
        stems = [word.removeprefix(prefix) for prefix in _PREFIXES]
        stems += [word.removesuffix(suffix) for suffix in _SUFFIXES]
        return any(len(stem) > 3 and stem in self.lexicon.words for stem in stems)

    def _misspelt(
        self, token: Token, named: bool, times: int, familiar: set[str]
    ) -> Iterator[Finding]:
        word = token.plain
        suggested = self.suggester.suggestions(word, familiar) if len(word) > 1 else []
        if not suggested:
            return
        best, chance = suggested[0]
        distance, commoner = OSA.distance(word, best), frequency(best) - zipf(word)
        if commoner < _COMMONER or (len(word) == 2 and (zipf(word) > 4 or len(best) < 2)):
            return
        # A rare word that is far from every common one is likelier a term than a slip.
        if distance > 1 and ((zipf(word) > 2.2 and commoner < 2) or self._is_coined(word)):
            return
        if distance > 2 and (zipf(word) > 0 or frequency(best) < 3.5):
            return
        if frequency(best) < 3 and (zipf(word) > 0 or distance > 1):
            return
        if token.text[0].isupper():
            # A name that is one letter from a common word is rare, and is seldom a long one.
            near = distance <= 1 + (len(word) > 8) and commoner > 2
            if not near or (named and (len(word) < 6 or times > 1 or frequency(best) < 4.3)):
                return
        kind = (
            Error.APOSTROPHE if best.replace("'", "") == word.replace("'", "") else Error.SPELLING
        )
        spellings = (
            best,
            self.lexicon.british_for.get(best, best),
            self.lexicon.american_for.get(best, best),
        )
        fixes = [in_case_of(token.text, self._written(each)) for each in spellings]
        sure = 0.6 + 0.38 * chance - 0.1 * (distance - 1)
        yield error(kind, token[:2], sure, *(fixes if chance >= _SURE_FIX else ()))

    def _written(self, suggestion: str) -> str:
        words = [self.lexicon.names.get(word, word) for word in suggestion.split()]
        return " ".join("I" if word == "i" else word for word in words)


def _is_part_of_something(parsed: Parsed, at: int) -> bool:
    """An abbreviation, a unit, a prefix, or the half of a word that a line's end has broken."""
    token = parsed.tokens[at]
    word, before, after = token.plain, parsed.plain_at(at - 1), parsed.plain_at(at + 1)
    broken = after == "-" and parsed.text[token.end + 1 : token.end + 2] in ("\n", "\r")
    return (
        word in ABBREVIATIONS
        or broken
        or (before == "-" and "\n" in parsed.gap_before(at))
        or (after == "-" and (len(word) <= 5 or word.endswith("o")))
        or (before[:1].isdigit() and len(word) <= 4)
        or (before in (".", "&", "<", "/") and not parsed.gap_before(at) and len(word) <= 4)
    )


@cache
def speller(scorers: Path) -> Speller:
    """`scorers` is the folder of bundled scorers."""
    return Speller(Lexicon.load(scorers / "errors"))


def respelt(text: str, scorers: Path) -> str:
    """The text with each misspelling mended, where the fix is sure."""
    return speller(scorers).respelt(text)
