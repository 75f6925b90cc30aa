"""A sentence splitter for biomedical prose.

Every full stop, question mark or exclamation mark before white space is a candidate boundary, and so
is a full stop with the space after it lost ("It helped.We stopped"). A candidate is turned down inside
brackets, after an abbreviation, an initial or a list number, and before a lower-case word. A line
break always ends a sentence. Only white space is ever dropped.
"""

import re
from collections.abc import Iterator

# These lead on to more of the same sentence, whatever follows them.
NEVER_FINAL = frozenset("e.g i.e eg ie vs cf viz approx ca incl dr prof mr mrs st fig figs eq eqs".split())
# These lead on only to a number or a bracket: "No. 4", "Sept. 2010", "et al. (2020)".
BEFORE_NUMBER = frozenset(
    "no nos vol p pp ref refs rev al suppl jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
# After an initial or a dotted abbreviation, a capitalised word opens a sentence only if it is one of these.
OPENERS = frozenset(
    """a additionally after all also although among an another as at based because both but by compared
    currently data despite due each evidence few finally five for four from further furthermore given here
    how however if in it its many more moreover most new no none not of on one only other our overall
    people results several since six so some studies such the their there therefore these they this those
    three thus to trials two we what when where whether which while why with""".split()
)
# A capital letter after one of these is a name ("vitamin A."), not an initial.
LETTERED = frozenset(
    "vitamin vitamins hepatitis haemophilia hemophilia influenza type group grade stage phase factor "
    "class protein toxin kappa amphotericin cyclosporin cyclosporine".split()
)

# The mark comes first, before the look back, so that `re` can skip from one mark to the next.
_CANDIDATE = re.compile(r"""[.?!](?:["'’”)\]]*(?=\s)|(?<=[a-z\d)%]{2}[.?])(?=(?:[A-Z][a-z]+|A),?\s))""")
_NEXT_WORD = re.compile(r"""\s*(["'‘“(\[]*)(\S{0,40})""")
_LIST_MARK = re.compile(r"\W*(?:\d{1,2}|[A-Za-z]|[ivx]{1,4})\)?")
_DOTTED = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
_LONGEST_ASIDE = 300


def split_sentences(text: str) -> list[str]:
    """Split text into sentences, with each run of white space made one space."""
    return [sentence for line in text.splitlines() for sentence in _split_line(" ".join(line.split()))]


def _split_line(line: str) -> Iterator[str]:
    bracketed = _bracketed(line)
    start = 0
    for mark in _CANDIDATE.finditer(line):
        if bracketed[mark.end() - 1]:
            continue
        before = line[max(start, mark.start() - 80) : mark.start()].split()
        if _ends_sentence(before, mark.group(), line[mark.end() : mark.end() + 50]):
            yield line[start : mark.end()].strip()
            start = mark.end()
    if rest := line[start:].strip():
        yield rest


def _bracketed(line: str) -> bytearray:
    """Mark the characters within a pair of brackets. One that is never closed marks nothing."""
    inside = bytearray(len(line))
    opened: list[int] = []
    for bracket in re.finditer(r"[()\[\]]", line):
        if bracket.group() in "([":
            opened.append(bracket.start())
        elif opened and (length := bracket.start() - (start := opened.pop())) < _LONGEST_ASIDE:
            inside[start : start + length] = b"\1" * length
    return inside


def _ends_sentence(before: list[str], mark: str, after: str) -> bool:
    following = _NEXT_WORD.match(after)
    assert following is not None
    opening, word = following.groups()
    if not before or not word or word[0] in ".,;:":
        return False
    if word[0].islower() and not re.match(r"[a-z]{1,3}[A-Z]", word):  # "mRNA" may open a sentence
        return False
    if mark != ".":
        return True
    last = before[-1].lstrip("([\"'‘“")
    previous = before[-2] if len(before) > 1 else ""
    if last.lower() in NEVER_FINAL and not last.isupper():
        return False
    if last.lower() in BEFORE_NUMBER and (word[0].isdigit() or "(" in opening):
        return False
    if _LIST_MARK.fullmatch(before[-1]) and (not previous or previous.endswith((":", ";"))):
        return False
    is_initial = len(last) == 1 and last.isupper() and previous.lower() not in LETTERED
    if is_initial or _DOTTED.fullmatch(last):
        return word.rstrip(",").lower() in OPENERS or (is_initial and not previous[:1].isupper())
    return True
