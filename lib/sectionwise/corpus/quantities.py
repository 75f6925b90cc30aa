"""Numbers with their meaning: what they count or measure, how exactly, and the words around them."""

import re
from dataclasses import dataclass, replace

from sectionwise.corpus.dates import find_dates
from sectionwise.corpus.numbers import Number, find_numbers, plain

_COUNTED = {
    "studies": r"stud(?:y|ies)|trials?|RCTs?|CCTs?",
    "records": r"records|references|articles|titles|citations|abstracts",
    "people": r"participants?|people|patients?|persons?|individuals|subjects|volunteers|women|men|adults|children"
    r"|infants|babies|neonates|newborns|adolescents|mothers|couples|smokers|students|workers|residents",
}
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1.0, "week": 7.0, "month": 30.44, "year": 365.25}
_ADJECTIVE = (
    r"(?!(?:of|in|to|for|with|per|out|and|or|the|that|were|was|had|from|on|by|at|authors)\b)[A-Za-z][A-Za-z-]*,? "
)
_NOUNS = "|".join(f"(?P<{unit}>{nouns})" for unit, nouns in _COUNTED.items())
_NOUN = re.compile(
    rf" ?(?:of (?:the|these) )?(?:{_ADJECTIVE}){{0,5}}?(?:[a-z]+-)?(?:{_NOUNS})\b(?! regist| participant)", re.I
)
_PERCENT = re.compile(r" ?(?:%|per ?cent\b)", re.I)
_TIME = re.compile(rf"[ -]?({'|'.join(_DAYS)})s?\b", re.I)
_MEASURE = re.compile(r" ?(?:[mkµμn]?g|m?L|[cm]?m|mmHg|IU|points?|times|doses?|fold)\b|[-/]\w", re.I)
_OUT_OF = re.compile(r"(?: [a-z]+){0,3}? (?:(?:out of|in|of|per)(?: every| each)?) |/", re.I)
_JOIN = re.compile(r" ?(?:-|to|and|or|,) ?", re.I)
_AGE = re.compile(r"\bage[ds]?(?: \w+){0,2} $", re.I)
_NAMED = re.compile(
    r"(?:[A-Za-z]-|\b(?:type|phase|stage|grade|issue|version|figure|table|day|week|level|step|no\.) )$", re.I
)
_HETEROGENEITY = re.compile(r"\bI ?[²2](?: statistic)? ?[=<>:]? ?$")
_INTERVAL = re.compile(r" ?% ?\(?(?:CI|CrI|confidence|credible)", re.I)
_RATIO = re.compile(r"(?:\b(?:a?[ROH]R|RaR|IRR)s?\b|(?i:ratio|relative risk))\W{0,6}(?:(?:of|was|is) )?$")
_HEDGES = {
    "above": re.compile(r"(?:\b(?:over|above|more than|greater than|at least|exceeding)|[>≥]) ?$", re.I),
    "below": re.compile(r"(?:\b(?:under|below|less than|fewer than|at most|up to|within)|[<≤]) ?$", re.I),
    "about": re.compile(
        r"(?:\b(?:about|around|approximately|roughly|nearly|almost|some|close to|estimated)|~) ?$", re.I
    ),
}


@dataclass(frozen=True, slots=True)
class Quantity:
    """`unit` is studies, records, people, percent, time, ratio, or None if the text does not say.

    `scale` turns a time into days, and the 3 of "3 in 10" into a percentage.
    """

    value: float
    precision: float
    unit: str | None
    text: str
    start: int
    end: int
    scale: float = 1.0
    hedge: str | None = None
    out_of: float | None = None


def find_quantities(sentence: str) -> list[Quantity]:
    """Leaves out dates, years, list numbers, names ("type 2", "COVID-19"), I² and the 95 of "95% CI"."""
    text = plain(sentence)
    dates = [range(date.start, date.end) for date in find_dates(sentence)]
    numbers = [n for n in find_numbers(sentence) if not any(n.start in date for date in dates)]
    found: list[Quantity] = []
    for number, following in zip(numbers, [*numbers[1:], None], strict=False):
        if (not found or number.start >= found[-1].end) and (quantity := _read(text, number, following)):
            found.append(quantity)
    for at in reversed(range(len(found) - 1)):  # the first number of "2 to 4 years" shares the second's unit
        first, second = found[at : at + 2]
        if first.unit is None and second.unit and _JOIN.fullmatch(text, first.end, second.start):
            found[at] = replace(first, unit=second.unit, scale=second.scale)
    return [replace(quantity, text=sentence[quantity.start : quantity.end]) for quantity in found]


def _read(text: str, number: Number, following: Number | None) -> Quantity | None:
    before, written = text[max(0, number.start - 40) : number.start], text[number.start : number.end]
    is_list_number = re.fullmatch(r"\W*", before) and re.match(r"[.)] ", text[number.end : number.end + 2])
    if _NAMED.search(before) or _HETEROGENEITY.search(before) or _INTERVAL.match(text, number.end) or is_list_number:
        return None
    hedge = next((name for name, pattern in _HEDGES.items() if pattern.search(before)), None)
    bare = Quantity(number.value, number.precision, None, written, number.start, number.end, hedge=hedge)
    if match := _PERCENT.match(text, number.end):
        return replace(bare, unit="percent", end=match.end())
    if match := _TIME.match(text, number.end):
        return replace(bare, unit="time", end=match.end(), scale=_DAYS[match[1].lower()])
    if _RATIO.search(before):
        return replace(bare, unit="ratio")
    if following and number.value <= following.value > 0 and _OUT_OF.fullmatch(text, number.end, following.start):
        counted = _NOUN.match(text, following.end)
        if following.value in (10, 100, 1000, 10_000, 100_000) and not (counted and counted["studies"]):
            return replace(bare, unit="percent", end=following.end, scale=100 / following.value, out_of=following.value)
        return replace(bare, out_of=following.value)
    if _MEASURE.match(text, number.end):
        return bare
    is_year = bool(re.fullmatch(r"(?:19[5-9]|20[0-3])\d", written))
    if (match := _NOUN.match(text, number.end)) and (not following or match.end() <= following.start):
        if is_year and (match["studies"] or len(match.group().split()) > 1):
            return None
        return replace(bare, unit=match.lastgroup, end=match.end())
    if re.search(r"\b[nN] ?= ?$", before):
        return replace(bare, unit="people")
    if _AGE.search(before) and not (following and _JOIN.fullmatch(text, number.end, following.start)):
        return replace(bare, unit="time", scale=_DAYS["year"])
    return None if is_year else bare
