"""The kinds of finding, and running the chosen ones."""

from collections.abc import Callable, Collection, Iterable, Iterator

from sectionwise.errors import UsageError
from sectionwise.sections.checks.certainty import overstatements
from sectionwise.sections.checks.coverage import missing_sections, unsupported_claims
from sectionwise.sections.checks.numbers import number_conflicts
from sectionwise.sections.checks.style import hard_sentences
from sectionwise.sections.checks.template import template_findings
from sectionwise.sections.labels import Comparison, Finding, Labelled

# The most serious first, which is the order of a review's findings.
CHECKS: dict[str, Callable[[Comparison], Iterator[Finding]]] = {
    "number_conflict": number_conflicts,
    "overstated": overstatements,
    "unsupported": unsupported_claims,
    "missing_section": missing_sections,
    "template": template_findings,
    "hard_sentence": hard_sentences,
}


def choose_kinds(kinds: str | Iterable[str] | None, template: str | None) -> set[str]:
    if template is not None and template.lower() != "cochrane":
        raise UsageError(f"Unknown template {template!r}: the only one is cochrane.")
    names = kinds.split(",") if isinstance(kinds, str) else CHECKS.keys() - {"template"} if kinds is None else kinds
    chosen = {name.strip().lower() for name in names} | ({"template"} if template else set())
    if unknown := sorted(chosen - CHECKS.keys()):
        raise UsageError(f"Unknown kind of finding {unknown[0]!r}: use any of {', '.join(CHECKS)}.")
    return chosen


def check_review(item: Comparison, kinds: Collection[str]) -> Labelled:
    findings = tuple(finding for kind, check in CHECKS.items() if kind in kinds for finding in check(item))
    return Labelled(item.review, item.labels, findings)
