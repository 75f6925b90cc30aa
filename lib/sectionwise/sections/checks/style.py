"""`hard_sentence`: very long, or with an abbreviation or statistic that the summary has not explained."""

import re
from collections.abc import Iterator

from sectionwise.corpus.abbreviations import EVERYDAY, explains, find_abbreviations
from sectionwise.metrics.readability import count_words
from sectionwise.sections.labels import Comparison, Finding

MOST_WORDS = 45
_STATISTICS = {
    "confidence interval": r"(?i:confidence intervals?)|\bCIs?\b",
    "risk ratio": r"(?i:risk ratios?|relative risks?)|\bRR\b",
    "odds ratio": r"(?i:odds ratios?)|\bOR\b(?=\W{1,4}\d)",
    "hazard ratio": r"(?i:hazard ratios?)|\bHR\b(?=\W{1,4}\d)",
    "mean difference": r"(?i:mean differences?)|\b[SW]MD\b|\bMD\b(?=\W{1,4}\d)",
    "number needed to treat": r"(?i:numbers? needed to (?:treat|harm))|\bNNT[BH]?\b",
    "P value": r"\b[Pp](?:\W?values?|\s?[<=>≤]\s?0?\.\d)",
    "I²": r"\bI[²2]\s?[=<>]",
    "statistical significance": r"(?i:statistical(?:ly)? significan\w+)",
}
# Some words of gloss straight after the term.
_GLOSS = re.compile(
    r"(?: \([A-Z]+\))?(?: ?[(\[][a-z][^()\d]{14}|,? (?:which |this )?(?:is a|is the|means|shows|tells)\b)"
)


def hard_sentences(item: Comparison) -> Iterator[Finding]:
    """A term is reported where it is first used, unless that sentence or the next explains it."""
    review = item.review
    seen = set(EVERYDAY)
    for row, sentence in enumerate(review.pls):
        text, reasons = sentence.text, []
        if (words := count_words(text)) > MOST_WORDS:
            reasons.append(f"It has {words} words.")
        for name, pattern in _STATISTICS.items():
            if name not in seen and (uses := list(re.finditer(pattern, text))):
                seen.add(name)
                if not any(_GLOSS.match(text, use.end()) for use in uses):
                    reasons.append(f"It uses a statistic ({name}) without saying what it means.")
        context = " ".join([review.title or "", *review.pls_headings, *(s.text for s in review.pls[row : row + 2])])
        for term in find_abbreviations(text) if not text.isupper() else ():
            is_statistic = any(re.fullmatch(f"(?:{pattern}).*", f"{term} 0") for pattern in _STATISTICS.values())
            if term not in seen and not is_statistic and not explains(context, term):
                reasons.append(f"The abbreviation {term} is not explained.")
            seen.add(term)
        if reasons:
            yield Finding("hard_sentence", row, None, " ".join(reasons))
