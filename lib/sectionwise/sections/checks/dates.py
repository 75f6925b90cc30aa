"""`number_conflict` for the date of the search."""

import re
from collections.abc import Iterator

from sectionwise.corpus.dates import find_dates
from sectionwise.corpus.records import Section
from sectionwise.sections.labels import Comparison, Finding

_SEARCHING = re.compile(r"search|current (?:to|as|up|until|through)|up.to.date|published (?:up|before|until)", re.I)
_EARLIER = re.compile(r"previous|original|earlier|first published|last (?:published|version)|update of", re.I)


def date_conflicts(item: Comparison) -> Iterator[Finding]:
    """The summary's latest search date, if both texts date the search and they have no date in common."""
    dated = [(date, column) for column, s in enumerate(item.review.abstract) for date in find_dates(s.text)]
    searched = [(date, column) for date, column in dated if item.review.abstract[column].section == Section.SEARCH]
    claims = [
        (date, row)
        for row, sentence in enumerate(item.review.pls)
        if (item.labels[row].section == Section.SEARCH or _SEARCHING.search(sentence.text))
        and not _EARLIER.search(sentence.text)
        for date in find_dates(sentence.text)
    ]
    if not searched or not claims or any(claim.agrees_with(date) for claim, _ in claims for date, _ in dated):
        return
    ours, row = max(claims, key=lambda claim: (claim[0].year, claim[0].month))
    if ours.year > max(date.year for date, _ in searched) and any(
        str(ours.year) in item.review.abstract[at].text for _, at in searched
    ):
        return  # the abstract gives the latest search by its year alone
    theirs, column = min(searched, key=lambda pair: abs(12 * (pair[0].year - ours.year) + pair[0].month - ours.month))
    said, meant = (
        item.review.pls[row].text[ours.start : ours.end],
        item.review.abstract[column].text[theirs.start : theirs.end],
    )
    yield Finding(
        "number_conflict", row, column, f"The summary dates the search “{said}” where the abstract says “{meant}”."
    )
