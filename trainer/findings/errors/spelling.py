"""Misspelt words. Names, the source's words and whatever is not plainly English are let be."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from trainer.findings.errors.borrowed import Voice, voices
from trainer.findings.errors.candidates import WordSuggester, frequency, sounds_alike
from trainer.findings.errors.choosing import ErrorChoices, Measures, Option, chances, mending
from trainer.findings.errors.edits import ARTICLES, AUXILIARIES, PREPOSITIONS, in_case_of
from trainer.findings.finding import Finding
from trainer.findings.kinds import Error, close_fixes, error, fix_of, undecided
from trainer.findings.lexicon import Lexicon
from trainer.text.english1.features import zipf
from trainer.text.tokens import ABBREVIATIONS, Parsed, Token
from trainer.text.words import plain, plain_words

_CHECKED = re.compile(r"[A-Za-z][a-z]*(?:['’][a-z]+)?|[A-Z]{6,}")  # not NASA, iPhone, café or 3rd
_LONGEST = 24
_CONTRACTIONS = {
    word.replace("'", "").lower(): word
    for word in "don't doesn't didn't can't won't isn't aren't wasn't weren't haven't hasn't hadn't "
    "wouldn't couldn't shouldn't I'm I've you're you've you'll you'd they're they've they'll they'd "
    "we've he's she's that's there's what's it'll would've could've should've o'clock "
    "today's tonight's tomorrow's yesterday's everyone's everybody's someone's somebody's anyone's".split()
}
_AFTER_THERE_IS = re.compile(
    r" (?:an?|the|no\w*|some\w*|any\w*|al(?:so|ways|ot)|many|more|lots|only|just|never|one|two)\b"
)
_NEVER_OWNED = frozenset([*ARTICLES, *AUXILIARIES, *PREPOSITIONS, "and", "or", "who", "that"])
_ENDINGS = ("'s", "'ll", "'d", "'ve", "'re")
_PREFIXES = tuple(
    "un non re pre post anti co sub multi micro over under inter semi bio eco".split()
)
_SUFFIXES = ("less", "ness", "like", "ish", "able", "wide")
_MOST_LOOKED_UP = 1000  # different unknown words in one text
# How likely an unknown word must be to be a slip: to be tried; to be marked with no sure fix, or in
# a text with no common slip; and to be called a common one.
_SLIP, _LIKELY_SLIP, _COMMON_SLIP = 0.35, 0.8, 0.9
_FAR_SLIP = 0.95  # to be marked with no sure fix, where no word is one letter away
_IN_USE = 3  # on the Zipf scale. Few slips are so common, and many borrowed words are
_WORTH_TRYING = (0, 5, 3, 2, 2, 2)  # for each word in turn, in log odds below the likeliest
_PLAIN = 3  # in log odds
_SEVERAL = 3  # classmates


class Slip(NamedTuple):
    """A misspelt word, before its fix is chosen."""

    token: Token
    chance: float
    options: list[Option]  # the likeliest by its letters first

    @property
    def is_plain(self) -> bool:
        """Whether only one word can be meant, so that it need not be tried."""
        return len(self.options) == 1 and self.options[0].measures["letters"] >= _PLAIN


class Speller:
    def __init__(self, lexicon: Lexicon, choices: ErrorChoices) -> None:
        self.lexicon, self.choices = lexicon, choices
        self.suggester = WordSuggester(lexicon, choices.letters)
        self._of_one_variety = {*lexicon.american_for, *lexicon.british_for}
        self.slip_chance = lru_cache(maxsize=5000)(self._slip_chance)

    def check(
        self, parsed: Parsed, voice: np.ndarray, given: str = ""
    ) -> tuple[list[Finding], list[Slip]]:
        """What is mended by rule, and the other slips. The words of `given` are accepted."""
        accepted = {word.removesuffix("'s") for word in plain_words(given)}
        used = Counter(token.plain for token in parsed.tokens)
        names = {
            token.plain
            for at, token in enumerate(parsed.tokens)
            if token.text[0].isupper() and at not in parsed.starts
        }
        familiar, unknown = accepted | used.keys(), set[str]()
        borrowed: list[bool] = (voice == Voice.BORROWED).tolist()
        found: list[Finding] = []
        slips: list[Slip] = []
        for at, token in enumerate(parsed.tokens):
            word, named = token.plain, token.text[0].isupper() and token.plain in names
            if borrowed[at]:
                continue
            if word in self.lexicon.words:
                if word in self._of_one_variety and not named and word not in accepted:
                    found += self._other_variety(token)
                continue
            if not _CHECKED.fullmatch(token.text) or len(word) > _LONGEST:
                continue
            if word == "theres" and not _AFTER_THERE_IS.match(parsed.text, token[1]):
                found.append(error(Error.SPELLING, token[:2], 0.98))  # as likely to be "theirs"
            elif word == "ect":
                found.append(error(Error.SPELLING, token[:2], 0.98, in_case_of(token.text, "etc")))
            elif word == "dont" and self._follows_a_singular(parsed, at):
                # That noun may be its subject, or only the end of it: "the bus", "pupils on the bus".
                either = (in_case_of(token.text, fix) for fix in ("don't", "doesn't"))
                found.append(
                    undecided(*(error(Error.APOSTROPHE, token[:2], 0.98, f) for f in either))
                )
            elif word in _CONTRACTIONS:
                fix = in_case_of(token.text, _CONTRACTIONS[word])
                found.append(error(Error.APOSTROPHE, token[:2], 0.98, fix))
            elif _is_part_of_something(parsed, at) or len(unknown) >= _MOST_LOOKED_UP:
                continue
            elif word in self.lexicon.names and self._is_name(word):
                copied = at not in parsed.starts and word in given.split()
                if token.text.islower() and not copied and voice[at] == Voice.PROSE:
                    found.append(error(Error.CAPITAL, token[:2], 0.9, self.lexicon.names[word]))
            elif word.removesuffix("'s") not in accepted and not self._is_formed(token):
                unknown.add(word)
                if self._is_slip(parsed, at, named, voice[at] == Voice.FREE):
                    options = self.options(token, familiar, parsed.plain_at(at + 1))
                    slips.append(Slip(token, self.slip_chance(word), options))
        plain_slips = [slip for slip in slips if not self._is_obscure(slip.token.plain)]
        if not any(slip.chance >= _COMMON_SLIP for slip in plain_slips):
            slips = [slip for slip in plain_slips if slip.chance >= _LIKELY_SLIP]
        return found, slips

    def options(self, token: Token, familiar: set[str], after: str) -> list[Option]:
        """`familiar` are the words that the pupil or the source has spelt correctly."""
        suggested, options = self.suggester.suggestions(token.plain), list[Option]()
        if irregular := self._irregular(token.plain):
            # An s on a noun may be for its owner, as in "a mans hat".
            may_own = token.plain.endswith("s") and after.isalpha() and after not in _NEVER_OWNED
            irregular += [f"{token.plain[:-1]}'s"] if may_own else []
            suggested = [(form, _PLAIN) for form in irregular]
        for word, odds in suggested:
            if odds < suggested[0][1] - _WORTH_TRYING[len(options)]:
                break
            same = word.replace("'", "") == token.plain.replace("'", "")
            british, american = self.lexicon.british_for, self.lexicon.american_for
            spellings = word, british.get(word, word), american.get(word, word)
            if any(plain(option.fixes[0]) in spellings for option in options):
                continue
            fixes = tuple(in_case_of(token.text, self._written(each)) for each in spellings)
            measures = {"any": 1, "letters": odds, "familiar": word in familiar}
            measures["edits"] = OSA.distance(word, token.plain)
            options.append(
                Option(Error.APOSTROPHE if same else Error.SPELLING, token[:2], fixes, measures)
            )
        return options

    def finding(self, slip: Slip) -> Finding | None:
        """For a slip whose options have been tried."""
        weights = {"letters": 1} if slip.is_plain else self.choices.spelling
        shares = chances(weights, [option.measures for option in slip.options])
        # A term of the subject is seldom one letter from a word that fits, but is often two or three.
        shares *= [slip.chance if option.measures["edits"] > 1 else 1 for option in slip.options]
        sure = slip.chance * (0.7 + 0.3 * float(shares.max()))
        found = mending(slip.options, shares, self.choices.sure_spelling, sure)
        in_use = zipf(slip.token.plain) > _IN_USE
        near = any(o.measures["edits"] == 1 and " " not in o.fixes[0] for o in slip.options)
        likely = slip.chance >= (_LIKELY_SLIP if near else _FAR_SLIP)
        may_be_right = slip.token.text[0].isupper() or in_use or not likely
        if may_be_right and not (found and fix_of(found)):
            return None
        return found or error(Error.SPELLING, slip.token[:2], sure)

    def respelt(self, text: str) -> str:
        """Nobody reads this, so a likely word is better than none."""
        parsed, pieces, done = Parsed(text), [], 0
        found, slips = self.check(parsed, voices(parsed, self.lexicon))
        fixes = [
            (f.spans[0], (*close_fixes(f), fix_of(f))[0])
            for f in found
            if f.kind in (Error.SPELLING, Error.APOSTROPHE)
        ]
        fixes += [(slip.token[:2], slip.options[0].fixes[0]) for slip in slips]
        for (start, end), fix in sorted(fixes, key=lambda each: each[0]):
            pieces += [text[done:start], fix or text[start:end]]
            done = end
        return "".join([*pieces, text[done:]])

    def is_the_subjects(self, word: str, spelt_by: Counter[str]) -> bool:
        """`spelt_by` counts the pupils of the class who use each word."""
        suggested = self.suggester.suggestions(word) if spelt_by[word] >= _SEVERAL else []
        if not suggested or word in self.lexicon.words:
            return False
        return self.slip_chance(word) < _COMMON_SLIP and spelt_by[suggested[0][0]] < spelt_by[word]

    def slip_measures(self, word: str) -> Measures:
        """Of a word that has a suggestion."""
        (best, odds), *_ = self.suggester.suggestions(word)
        stems = [word.removeprefix(prefix) for prefix in _PREFIXES]
        stems += [word.removesuffix(suffix) for suffix in _SUFFIXES]
        return {
            "any": 1,
            "letters": max(odds, -8),
            "edits": OSA.distance(word, best),
            "frequency": zipf(word),
            "seen": zipf(word) > 0,
            "by rule": best in self.suggester.by_rule(word),
            "same sound": sounds_alike(word, best),
            "meant": frequency(best),
            "hardly commoner": max(2 - frequency(best) + zipf(word), 0),
            "short": max(6 - len(word), 0),
            "two words": " " in best,
            "coined": any(s != word and len(s) > 3 and s in self.lexicon.words for s in stems),
            f"ends {word.removesuffix('s')[-2:]}": 1,
            f"ends {word.removesuffix('s')[-3:]}": 1,
        }

    def _slip_chance(self, word: str) -> float:
        if len(word) < 2 or not self.suggester.suggestions(word):
            return 0
        chance = float(chances(self.choices.slip, [self.slip_measures(word)])[0])
        return max(chance, _COMMON_SLIP) if self._irregular(word) else chance

    def _irregular(self, word: str) -> list[str]:
        """The forms that are meant by one such as "choosed", "companys" or "womens"."""
        plural = self.lexicon.forms(word[:-1]).get("plural", "s")
        if word == f"{plural}s" and not plural.endswith("s") and zipf(plural) > 4.3:
            return [plural]
        for ending, lemma, names in (
            ("ed", "base", ("past", "participle")),
            ("s", "singular", ("plural",)),
        ):
            stem = word.removesuffix(ending)
            for base in (stem, f"{stem}e", stem[:-1] if stem[-2:-1] == stem[-1:] else stem):
                forms = self.lexicon.forms(base) if stem != word and zipf(base) > 4.3 else {}
                if forms.get(lemma) == base and (ending == "ed" or base == stem):
                    meant = forms[names[0]]
                    if not (meant.startswith(base) and meant.endswith(ending)):
                        return list(dict.fromkeys(forms[name] for name in names))
        return []

    def _follows_a_singular(self, parsed: Parsed, at: int) -> bool:
        word = parsed.plain_at(at - 1)
        if word == "people" or parsed.plain_at(at - 2) in ("i", "you", "we", "they"):
            return False
        if word in ("he", "she"):  # not "Tom and she"
            return not parsed.tokens[max(at - 3, 0)].text.istitle()
        return word == "it" or self.lexicon.forms(word).get("singular") == word

    def _is_obscure(self, word: str) -> bool:
        """A word such as "wich" is listed too, but owes its frequency to slips."""
        listed = not self.lexicon.obscure.isdisjoint((word, word.removesuffix("s")))
        often = zipf(word) > 2.2 or bool(self._irregular(word))
        return listed and not (often and self.slip_chance(word) >= _COMMON_SLIP)

    def _is_slip(self, parsed: Parsed, at: int, named: bool, free: bool) -> bool:
        token = parsed.tokens[at]
        word, capital = token.plain, token.text[0].isupper()
        may_be_right = free or capital or self._is_obscure(word)
        if self.slip_chance(word) < (_COMMON_SLIP if may_be_right else _SLIP):
            return False
        best = self.suggester.suggestions(word)[0][0]
        clipped = parsed.text[token.start - 1 : token.start] in ("'", "’")
        if clipped or ("'" in word and "'" not in best):  # a poet's elision, or a rare name's own
            return False
        beside = parsed.tokens[max(at - 1, 0) : at + 2]
        if not capital:  # two such words together are a phrase from another language
            return not self._is_unlisted(token) or sum(map(self._is_unlisted, beside)) < 2
        if any(t != token and t.text.istitle() and zipf(t.plain) < 5.5 for t in beside):
            return False
        # People's names are spelt in many ways. Days, months and countries are commoner, and longer.
        return frequency(best) > 4.3 and (
            not named or (len(word) > 6 and zipf(word) < frequency(best) - 2)
        )

    def _is_unlisted(self, token: Token) -> bool:
        """In use, though the lexicon lacks it."""
        word = token.text
        listed = self.lexicon.knows(word) or word in _CONTRACTIONS
        return word.isalpha() and word.islower() and not listed and zipf(word) > _IN_USE

    def _other_variety(self, token: Token) -> Iterator[Finding]:
        for kind, others in (
            (Error.BRITISH, self.lexicon.american_for),
            (Error.AMERICAN, self.lexicon.british_for),
        ):
            if token.plain in others:
                yield error(kind, token[:2], 0.9, in_case_of(token.text, others[token.plain]))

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
    return Speller(Lexicon.load(scorers / "errors"), ErrorChoices.load(scorers / "errors"))


def respelt(text: str, scorers: Path) -> str:
    """The text with each misspelling mended."""
    return speller(scorers).respelt(text)
