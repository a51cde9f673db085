"""Which words of a text are not the pupil's own English prose, and so are not theirs to get wrong."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import takewhile

import numpy as np

from trainer.findings.errors.edits import PREPOSITIONS
from trainer.findings.lexicon import Lexicon
from trainer.text.english1.features import zipf
from trainer.text.english1.overlap import copied_spans
from trainer.text.quotations import OLD_OR_DIALECT, quoted_spans
from trainer.text.tokens import Parsed, Token
from trainer.text.words import Span, count_words


class Voice(IntEnum):
    PROSE = 0
    FREE = 1  # the pupil's dialogue, verse or list, where only a common slip is surely an error
    BORROWED = 2


_COPIED_RUN = 6
_SAID = (
    "said|asked|shouted|whispered|replied|cried|yelled|screamed|called|answered|muttered|told"
    "|exclaimed|mumbled|laughed|sighed|begged|thought|snapped|gasped"
)
_SAID_AFTER = re.compile(rf",? ?(?:[\w.]+ ){{0,3}}(?:{_SAID})\b")
_SAID_BEFORE = re.compile(rf"(?:\b(?:{_SAID})(?: \w+){{0,2}}[,:]? ?|\n|^)$")
_OF_A_TEXT = re.compile(
    r"\b(?:quot(?:e|es|ation)|author|writer|poet|poem|novel|narrator|stanza|playwright|reader"
    r"|speech|diary|historian|wrote|writes|1\d{3}"
    r"|audience|suggests|implies|source [A-Z\d]|the (?:text|article|passage))\b",
    re.IGNORECASE,
)
_LINE = re.compile(r"^[^\n]*\S", re.MULTILINE)
_LISTED = re.compile(r"\s*(?:[-*•–·▪]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)])\s")
_CITED = re.compile(r"\([^()]{0,40}\d[^()]{0,40}\)\.?$")
_LINE_OF_VERSE = 11  # words at most
_ASIDE = re.compile(
    r"\b\w{1,30}\[\w{1,9}\]|\[[^\[\]\n]{1,60}\]\w*|(?<!\S)(?:\S{1,30} ){1,2}[\[(]sic[\])]"
    r"|(?<!\w)([*_])\w[^*_\n]{0,80}\1(?!\w)"
)
_ROMAN = re.compile(r"(?=..)x{0,3}(?:ix|iv|v?i{0,3})")
_SYMBOL = re.compile(r"[a-z]{1,2}[A-Z]{1,3}|(?:[A-Z][a-z]?\d*){1,6}\d(?:[A-Z][a-z]?)?")  # mRNA, H2O
_SIGNS = frozenset("=+×÷^<>≤≥≈→⇌√±∝%°\\")
_AFTER_A_NAME = frozenset([*PREPOSITIONS, "is", "has", "and", "or", "as"])
_LETTER = re.compile("[b-hj-qstv-z]")  # "u r" are words, of a kind
_BEFORE_I = frozenset("and or than as am was do did can could will would should have had".split())
_IN_NAMES = frozenset("von van de der den del della di da du dos la le bin ibn al el ap y".split())
_FOREIGN = _IN_NAMES | frozenset(
    "ad et ex en un une des les il los las und ist ich je est qui que au aux sur cum pro sine non "
    "ab mea sui".split()
)
_PHRASES = re.compile(
    r"\b(?:a (?:priori|posteriori|fortiori|la|cappella)|ad (?:hoc|lib)|et (?:al|cetera|seq)|op\. cit"
    r"|in (?:vitro|vivo|situ|utero|absentia|extremis|memoriam|toto|silico|loco parentis)"
    r"|per (?:se|capita|annum|diem|cent)|(?:status|quid pro) quo|vice versa|bona fides?|prima facie"
    r"|habeas corpus|modus \w+|carpe diem|memento mori|terra \w+|mens rea|actus reus"
    r"|laissez.faire|faux pas|fait accompli|avant.garde|deja vu|non sequitur|alter ego|tabula rasa"
    r"|(?:ante|post).(?:mortem|hoc|bellum)|inter alia|ceteris paribus|magnum opus|casus belli"
    r"|coup d['’]\w+|raison d['’]\w+|ancien r[eé]gime|sans.culottes?|femme fatale|mise.en.sc[eè]ne)\b",
    re.IGNORECASE,
)
_LATIN = re.compile(r"[a-z]{2,}(?:[aio]|[aeiou]s|um|ae|[ea]ns|[eou][rn]|x)")
_COMMONEST_GENUS = 3.9


def voices(parsed: Parsed, lexicon: Lexicon, given: str = "") -> np.ndarray:
    """The Voice of each token. `given` is the prompt and the source."""
    text, found = parsed.text, np.zeros(len(parsed.tokens), dtype=int)
    starts = np.array([token.start for token in parsed.tokens])
    borrowed = [match.span() for each in (_ASIDE, _PHRASES) for match in each.finditer(text)]
    borrowed += copied_spans(text, given, _COPIED_RUN)
    passages = [*_quotations(text), *_lines(text), *((s, Voice.BORROWED) for s in borrowed)]
    for span, voice in passages:
        voice = Voice.BORROWED if OLD_OR_DIALECT.search(text, *span) else voice
        first, after = starts.searchsorted(span)
        found[first:after] = np.maximum(found[first:after], voice)
    for at in range(len(found)):
        if _is_notation(parsed, at, lexicon):
            found[at] = Voice.BORROWED
        elif _opens_foreign_pair(parsed, at, lexicon):
            rest = takewhile(
                lambda token: _is_foreign(token, lexicon), parsed.tokens[at + 2 : at + 8]
            )
            found[at : at + 2 + len(list(rest))] = Voice.BORROWED
    return found


def _quotations(text: str) -> Iterator[tuple[Span, Voice]]:
    discusses = _OF_A_TEXT.search(text)
    for start, end in quoted_spans(text):
        said = _SAID_AFTER.match(text, end) or _SAID_BEFORE.search(text[max(start - 40, 0) : start])
        yield (start, end), Voice.FREE if said and not discusses else Voice.BORROWED


def _lines(text: str) -> Iterator[tuple[Span, Voice]]:
    """Lists, verse, and quotations that are set out on lines of their own."""
    lines = list(_LINE.finditer(text))
    short = [count_words(line[0]) <= _LINE_OF_VERSE for line in lines]
    # Wrapped prose has short lines too, but they are long in letters and go on in small ones.
    wrapped = sum(len(line[0]) > 50 and line[0][0].islower() for line in lines) > len(lines) / 3
    introduced, discusses = False, _OF_A_TEXT.search(text)
    for at, line in enumerate(lines):
        after_colon = at > 0 and lines[at - 1][0].endswith(":")
        introduced = (introduced or after_colon) and short[at]
        among_short = sum(short[max(at - 2, 0) : at + 3]) >= 3 and not wrapped
        set_out = after_colon and (_CITED.search(line[0]) or line[0].startswith(("\t", "  ")))
        if _LISTED.match(line[0]):
            yield line.span(), Voice.FREE
        elif set_out or (introduced and discusses):
            yield line.span(), Voice.BORROWED
        elif introduced or (short[at] and among_short):
            yield line.span(), Voice.FREE


def _is_notation(parsed: Parsed, at: int, lexicon: Lexicon) -> bool:
    """A numeral, a symbol, or a letter that names something."""
    _, _, written, word = parsed.tokens[at]
    if _SYMBOL.fullmatch(written):
        return True
    if len(word) > 5 or not word.isalpha():
        return False
    before, after = parsed.plain_at(at - 1), parsed.plain_at(at + 1)
    if _ROMAN.fullmatch(word) or not _SIGNS.isdisjoint((before, after)) and before != "%":
        return True
    if word not in ("a", "i"):
        return bool(_LETTER.fullmatch(word))
    among_labels = any(
        _LETTER.fullmatch(other) or _ROMAN.fullmatch(other)
        for other in (after, parsed.plain_at(at + 2))
    )
    if after == ")" or among_labels:
        return True
    if word == "a":  # the article has its noun
        return after in _AFTER_A_NAME or after in ("", *".,;:?!")
    # The pronoun has its verb, unless it comes last in a pair or a question.
    forms = lexicon.forms(after)
    no_verb = after in _AFTER_A_NAME or after == forms.get("third") or not after[:1].isalpha()
    return before == "let" or (no_verb and before not in _BEFORE_I)


def _is_foreign(token: Token, lexicon: Lexicon) -> bool:
    return token.text.isalpha() and (token.plain in _FOREIGN or token.plain not in lexicon.words)


def _opens_foreign_pair(parsed: Parsed, at: int, lexicon: Lexicon) -> bool:
    """Two words such as "von Papen", "de jure" or "Quercus robur"."""
    if at + 1 == len(parsed.tokens):
        return False
    first, second = parsed.tokens[at : at + 2]
    if first.text == "." and at and len(parsed.tokens[at - 1].text) == 1:  # E. coli
        return parsed.plain_at(at - 1) != "i" and _is_foreign(second, lexicon)
    if not (first.is_word and second.is_word):
        return False
    if first.text in _IN_NAMES and second.text[0].isupper():
        return True
    if not _is_foreign(second, lexicon):
        return False
    plainly = any(w.plain in _FOREIGN or not w.plain.isascii() for w in (first, second))
    if plainly and _is_foreign(first, lexicon):
        return True
    genus = first.text.istitle() and zipf(first.plain) < _COMMONEST_GENUS
    return genus and all(_LATIN.fullmatch(w) for w in (first.plain, second.text))
