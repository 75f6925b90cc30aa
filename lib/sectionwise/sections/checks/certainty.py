"""`overstated`: the summary is surer of an effect than its abstract.

Cochrane words an effect by the certainty of its evidence: "reduces" (high), "probably reduces" (moderate), "may
reduce" (low) and "it is unclear" (very low). A summary's sentence is placed on that scale by its wording. An
abstract's sentence is placed by the certainty that it names, or else by its wording, and the summary is held
against the surest abstract sentence that it could be restating.
"""

import re
from collections.abc import Iterator

import numpy as np

from sectionwise.corpus.numbers import plain
from sectionwise.corpus.records import Section
from sectionwise.sections.labels import Comparison, Finding

VERY_LOW, LOW, MODERATE, HIGH = range(4)
FINDING_SECTIONS = (Section.RESULTS, Section.CONCLUSIONS)
_NAMES = {"very low": VERY_LOW, "low": LOW, "moderate": MODERATE, "high": HIGH}
_ADVICE = {VERY_LOW: "it is unclear whether", LOW: "may", MODERATE: "probably"}
_LEVEL = r"very[- ]low|low|moderate|high"
_GRADE = re.compile(
    rf"\b({_LEVEL})[- ]+(?:to[- ](?:{_LEVEL})[- ])?(?:certainty|quality(?: of)?(?: the)? evidence|quality(?=[);]))"
    rf"|(?:certainty|quality)(?: of(?: the)? evidence)?(?: was| is|:| =)(?: \w+ as)? ({_LEVEL})\b",
    re.IGNORECASE,
)
EFFECT = re.compile(
    r"\b(?:reduc(?:e[sd]?)|increase[sd]?|improve[sd]?|decrease[sd]?|lower(?:s|ed)"
    r"|prevent(?:s|ed)?|shorten(?:s|ed)?"
    r"|relieve[sd]?|(?:results?|resulted) in|leads? to|led to"
    r"|(?:is|are|was|were) (?:\w+ )?(?:effective|better|superior|beneficial)"
    r"|(?:more|less) likely|(?:had|have|has|causes?|caused) (?:fewer|less|more)"
    r"|(?:makes?|made) little (?:or|to) no difference)\b",
    re.IGNORECASE,
)
_HEDGES = {
    VERY_LOW: r"uncertain\w*|unclear|unsure|unknown|not (?:\w+ )?(?:sure|certain|clear|known?|confident)|whether|\bif"
    r"|(?:insufficient|not enough|no) (?:\w+ )?(?:evidence|data|information)|cannot|could not|unable|inconclusive",
    LOW: r"may|might|could|can|possibl\w+|suggest\w*|seem\w*|appear\w*|some evidence|tend\w*|potential\w*|indicat\w+",
    MODERATE: r"probabl[ye]|(?<!more )(?<!less )(?:un)?likely",
}
# Where an abstract names no certainty, only Cochrane's own words are taken to imply one.
_GRADE_WORDING = {
    MODERATE: r"\bprobably\b",
    LOW: r"\b(?:may|might)\b",
    VERY_LOW: r"\bun(?:certain|clear) (?:whether|if|about)\b",
}
# The sentence gives its own warning, reports single studies, or calls for research.
_QUALIFIED = re.compile(
    r"\b(?:(?:low|moderate|poor)\Wquality(?! of life)|quality of (?:the )?evidence"
    r"|certain\w*|confiden\w+|limit\w+|weak|caution|bias\w*|reliab\w+|small|few|chance"
    r"|imprecise|stud(?:y|ies)|trials?|RCTs?|research|needed|no|not|none|neither)\b",
    re.IGNORECASE,
)


def _by_wording(text: str) -> int:
    return next(
        (level for level, words in _HEDGES.items() if re.search(rf"\b(?:{words})\b", text, re.IGNORECASE)), HIGH
    )


def _grades(text: str) -> list[int]:
    return [_NAMES[(first or second).lower().replace("-", " ")] for first, second in _GRADE.findall(plain(text))]


def _certainty(text: str) -> int:
    """The highest certainty that an abstract's sentence names; its own wording may be surer still."""
    grades, wording = _grades(text), _by_wording(text)
    if not grades:
        return next((level for level, words in _GRADE_WORDING.items() if re.search(words, text)), HIGH)
    return max(grades) if wording == HIGH else max(*grades, wording)


def overstatements(item: Comparison) -> Iterator[Finding]:
    review = item.review
    for row, (sentence, label) in enumerate(zip(review.pls, item.labels, strict=True)):
        if label.section not in FINDING_SECTIONS or not label.links or not EFFECT.search(sentence.text):
            continue
        column, ours = label.links[0].to, _by_wording(sentence.text)
        if label.links[0].score < 0.5 or item.likeness[row, column] < 0.3:
            continue
        if _QUALIFIED.search(
            re.sub(r"little (?:or|to) no|\(\d+ (?:stud|trial)[^()]*\)", "", sentence.text)
        ) or _is_qualified_nearby(item, row):
            continue
        sources = np.flatnonzero((item.belief[row] >= 0.1) | (item.likeness[row] >= 0.85 * item.likeness[row, column]))
        theirs = max(_certainty(review.abstract[at].text) for at in {column, *sources})
        if ours > theirs and review.abstract[column].section in FINDING_SECTIONS:
            name = next(name for name, level in _NAMES.items() if level == theirs)
            message = f"This sounds surer than the abstract, which points to {name} certainty"
            message += f" (Cochrane's wording for that is “{_ADVICE[theirs]}”)."
            yield Finding("overstated", row, column, message)


def _is_qualified_nearby(item: Comparison, row: int) -> bool:
    """A list item inherits the hedge of the line that opens the list, and "However, …" takes a claim back."""
    pls = item.review.pls
    opener = row
    while opener and not pls[opener].text[:1].isupper():
        opener -= 1
    inherited = opener < row and _by_wording(pls[opener].text) < HIGH
    following = pls[row + 1].text if row + 1 < len(pls) else ""
    return inherited or bool(
        re.match(
            r"(?:However|But|Th(?:is|ese) (?:evidence|results?|findings?))\b.*(?:certain|quality|confiden|sure)",
            following,
        )
    )
