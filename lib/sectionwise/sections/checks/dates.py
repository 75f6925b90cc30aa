"""`number_conflict` for the date of the search."""

import re
from collections.abc import Iterator

from sectionwise.corpus.dates import find_dates
from sectionwise.corpus.records import Section
from sectionwise.sections.labels import Comparison, Finding

_SEARCHING = re.compile(r"search|current (?:to|as|up|until|through)|up.to.date|published (?:up|before|until)", re.I)
_EARLIER = re.compile(r"previous|original|earlier|first published|last (?:published|version)|update of", re.I)


def date_conflicts(item: Comparison) -> Iterator[Finding]:
    """The summary's search date, if the abstract gives search dates and none of its dates is that one."""
    dated = [(date, column) for column, s in enumerate(item.review.abstract) for date in find_dates(s.text)]
    searched = [(date, column) for date, column in dated if item.review.abstract[column].section == Section.SEARCH]
    claims = [
        (date, row)
        for row, sentence in enumerate(item.review.pls)
        if (item.labels[row].section == Section.SEARCH or _SEARCHING.search(sentence.text))
        and not _EARLIER.search(sentence.text)
        for date in find_dates(sentence.text)
    ]
    if not searched or not claims:
        return
    ours, row = max(claims, key=lambda claim: (claim[0].year, claim[0].month))
    readings = [date for date, at in claims if (at, date.start) == (row, ours.start)]
    if any(reading.agrees_with(date) for reading in readings for date, _ in dated):
        return
    theirs, column = min(searched, key=lambda pair: abs(12 * (pair[0].year - ours.year) + pair[0].month - ours.month))
    said, meant = (
        item.review.pls[row].text[ours.start : ours.end],
        item.review.abstract[column].text[theirs.start : theirs.end],
    )
    yield Finding(
        "number_conflict", row, column, f"The summary dates the search “{said}” where the abstract says “{meant}”."
    )
