"""`unsupported` and `missing_section`: what the summary has that the abstract lacks, and what it lacks itself."""

import re
from collections.abc import Iterator

from sectionwise.corpus.records import Section
from sectionwise.corpus.words import content_stems
from sectionwise.sections.checks.certainty import EFFECT, FINDING_SECTIONS
from sectionwise.sections.labels import Comparison, Finding

_EXPECTED = {Section.BACKGROUND: "background", Section.RESULTS: "results", Section.CONCLUSIONS: "conclusions"}
# Besides the verbs of an effect, these make a sentence a finding: harms, and comparisons of groups.
_FINDING = re.compile(
    r"\b(?:side.effects?|(?:adverse|unwanted|harmful) (?:e[fv]|react)|complications|tolerated|safe\b|died|deaths"
    r"|(?:no|little) (?:\w+ )?difference|(?:similar|same) (?:in|for|between) (?:both|the two|all)|fewer|than placebo)",
    re.IGNORECASE,
)
# These make it an explanation, a description of the studies, or a remark on the evidence.
_NO_FINDING = re.compile(
    r"^(?:However, )?(?:this|that) is|\b(?:quality(?! of life)|(?:un)?certain|unclear|know|confiden|bias|data\b"
    r"|means?\b|fund|research|future|information|interpret|if\b|whether|would|must|should|could|because|expected"
    r"|for example|may have|possibly|is an?\b|to (?:improve|reduce|prevent|increase|combine)|outcomes?|these include\b"
    r"|(?:we|studies|trials) (?:\w+ )?(?:compared|tested|used|reported|looked|measured|assessed))",
    re.IGNORECASE,
)


def unsupported_claims(item: Comparison) -> Iterator[Finding]:
    """A finding that the aligner does not link, that is like no abstract sentence, and whose words are largely new."""
    if not item.review.abstract:
        return
    known = {stem for s in item.review.abstract if s.section in FINDING_SECTIONS for stem in content_stems(s.text)}
    for row, (sentence, label) in enumerate(zip(item.review.pls, item.labels, strict=True)):
        text, stems = sentence.text, set(content_stems(sentence.text))
        if label.section not in FINDING_SECTIONS or len(stems) < 5 or not text[:1].isupper():
            continue
        is_claim = (EFFECT.search(text) or _FINDING.search(text)) and not _NO_FINDING.search(text)
        is_unlinked = item.belief[row].sum() < 0.25 and item.likeness[row].max() < 0.25
        if is_claim and is_unlinked and len(stems - known) >= 0.4 * len(stems):
            message = "The abstract has no counterpart to this. It may come from the full review: look it up there."
            yield Finding("unsupported", row, None, message)


def missing_sections(item: Comparison) -> Iterator[Finding]:
    present = {section for label in item.labels for section in (label.section, label.second_section)}
    for section, name in _EXPECTED.items():
        if section not in present:
            yield Finding("missing_section", None, None, f"No sentence of the summary gives the review's {name}.")
