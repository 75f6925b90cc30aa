"""Dates in running text that name at least a month and a year."""

import re
from dataclasses import dataclass

from sectionwise.corpus.numbers import plain

_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)])
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_YEAR = r"(?:19|20)\d\d"
_WRITTEN = re.compile(
    rf"""(?<![\w.])(?:(?P<day>{_DAY})\ ?(?:st|nd|rd|th)?[ -]?(?:of\ )?)?(?P<month>{_MONTH})\.?,?[ -]?
    (?:(?P<day_after>{_DAY})\ ?(?:st|nd|rd|th)?,?\ |\(?week\ \d\)?,?\ |of\ )?(?P<year>{_YEAR})(?!\d)""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_EARLIER_MONTH = re.compile(
    rf"\b({_MONTH})(?: (?:and|to) | ?[-/] ?)$", re.IGNORECASE | re.ASCII
)  # "July and August 2017"
_ISO = re.compile(rf"\b(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])-(?P<day>{_DAY})\b")
_SLASHED = re.compile(rf"\b(?:(?P<first>{_DAY})[/.]|(?<![./]))(?P<second>{_DAY})(?(first)[/.]|/)(?P<year>{_YEAR})\b")


@dataclass(frozen=True, slots=True)
class Date:
    year: int
    month: int
    day: int | None
    start: int
    end: int

    def agrees_with(self, other: "Date") -> bool:
        """A date without a day agrees with every day of its month."""
        same_day = None in (self.day, other.day) or self.day == other.day
        return (self.year, self.month) == (other.year, other.month) and same_day


def find_dates(text: str) -> list[Date]:
    """Read "3rd of May 2019", "May 3, 2019", "Sept. 2019", "2019-05-03" and "05/2019".

    "03/05/2019" gives both of its readings, with the same span.
    """
    text, found = plain(text), []
    for match in _WRITTEN.finditer(text):
        month = _month(match["month"])
        day = match["day"] or match["day_after"]
        found.append(Date(int(match["year"]), month, int(day) if day else None, *match.span()))
        if earlier := _EARLIER_MONTH.search(text, max(0, match.start() - 20), match.start()):
            found.append(Date(int(match["year"]), _month(earlier[1]), None, earlier.start(), match.end()))
    found += [Date(int(m["year"]), int(m["month"]), int(m["day"]), *m.span()) for m in _ISO.finditer(text)]
    for match in _SLASHED.finditer(text):
        first, second = int(match["first"]) if match["first"] else None, int(match["second"])
        readings = dict.fromkeys([(second, first), (first, second)])
        found += [Date(int(match["year"]), m, d, *match.span()) for m, d in readings if m and m <= 12]
    return sorted(found, key=lambda date: date.start)


def _month(name: str) -> int:
    return [month[:3] for month in _MONTHS].index(name[:3].lower()) + 1
