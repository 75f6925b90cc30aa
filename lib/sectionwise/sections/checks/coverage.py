"""`unsupported` and `missing_section`: what the summary has that the abstract lacks, and what it lacks itself."""

import re
from collections.abc import Iterator

from sectionwise.corpus.records import Section
from sectionwise.corpus.words import content_stems
from sectionwise.sections.checks.certainty import FINDING_SECTIONS
from sectionwise.sections.labels import Comparison, Finding

_EXPECTED = {Section.BACKGROUND: "background", Section.RESULTS: "results", Section.CONCLUSIONS: "conclusions"}
# Words of a finding, as against a description of the studies or a remark on their quality.
_CLAIM = re.compile(
    r"\b(?:reduc|increas|improv|decreas|lower|higher|fewer|better|worse|differen(?:ce|t) (?:in|between)"
    r"|effective|benefi|side.effects?|adverse|harm|safe|died|death|more likely|less likely)",
    re.IGNORECASE,
)
_ABOUT_EVIDENCE = re.compile(
    r"\b(?:quality(?! of life)|certain|confiden|bias|means?\b|fund|research|future|information|interpret|consisted)",
    re.IGNORECASE,
)


def unsupported_claims(item: Comparison) -> Iterator[Finding]:
    """A finding that the aligner does not link, that is like no abstract sentence, and whose words are largely new."""
    if not item.review.abstract:
        return
    known = {stem for s in item.review.abstract if s.section in FINDING_SECTIONS for stem in content_stems(s.text)}
    for row, (sentence, label) in enumerate(zip(item.review.pls, item.labels, strict=True)):
        stems = set(content_stems(sentence.text))
        if label.section not in FINDING_SECTIONS or len(stems) < 7 or not sentence.text[:1].isupper():
            continue
        is_claim = _CLAIM.search(sentence.text) and not _ABOUT_EVIDENCE.search(sentence.text)
        is_unlinked = item.belief[row].sum() < 0.25 and item.likeness[row].max() < 0.25
        if is_claim and is_unlinked and len(stems - known) >= 0.4 * len(stems):
            message = "The abstract has no counterpart to this. It may come from the full review: look it up there."
            yield Finding("unsupported", row, None, message)


def missing_sections(item: Comparison) -> Iterator[Finding]:
    present = {section for label in item.labels for section in (label.section, label.second_section)}
    for section, name in _EXPECTED.items():
        if section not in present:
            yield Finding("missing_section", None, None, f"No sentence of the summary gives the review's {name}.")
