"""`number_conflict`: a count, percentage or duration in the summary that disagrees with its counterpart.

A summary's number is cleared if the abstract gives it, or gives what it can be worked out from. What remains is
a conflict only if it has a counterpart: a number of the same unit that the summary's sentence does not use, and
that stands in a twin sentence, is a near miss in a related one, belongs to the same studies or people, or is the
review's total like ours. A number that the abstract simply lacks is not reported, since a summary draws on the
full review.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product

from sectionwise.corpus.numbers import plain
from sectionwise.corpus.quantities import Quantity, find_quantities
from sectionwise.corpus.records import Section
from sectionwise.corpus.words import content_stems
from sectionwise.sections.checks.arithmetic import (
    COUNTS,
    agrees,
    can_contradict,
    comparable,
    in_round_numbers,
    is_derived,
)
from sectionwise.sections.checks.dates import date_conflicts
from sectionwise.sections.labels import Comparison, Finding

_INCLUDING = re.compile(r"\b(?:includ|found|identifi|review|me+t\b|eligible|total|involv)", re.I)
_PART = re.compile(
    r"\b(?:new|additional|further|more|other|ongoing|awaiting|remaining|add(?:ed|s)?|previous|original)\b|^\w+ of\b",
    re.I,
)
_CHANGE = re.compile(r" (?:less|lower|fewer|more|higher|reduction|increase)\b")
_ABSOLUTE = re.compile(r"absolute|difference|\b[AS]?[RM]D\b", re.I)
_IMAGINED = re.compile(r"\bwould\b|\b(?:of|in|per|among)(?: every)? 1,?000?\b")  # "of 1000 people, 36 would…"
_NOT_A_TOTAL = re.compile(r"\b(?:CI|original|previous)\b")
_SMALL_COUNT = 10
_MOST_IN_A_SENTENCE = 100  # more is a table run into a sentence, and comparing them all would take minutes


def number_conflicts(item: Comparison) -> Iterator[Finding]:
    if not item.review.abstract:
        return
    yield from date_conflicts(item)
    numbers = _Numbers(
        item,
        [find_quantities(sentence.text)[:_MOST_IN_A_SENTENCE] for sentence in item.review.pls],
        [find_quantities(sentence.text)[:_MOST_IN_A_SENTENCE] for sentence in item.review.abstract],
    )
    for row, label in enumerate(item.labels):
        if label.section == Section.BACKGROUND and not label.links:
            continue
        for ours in numbers.pls[row]:
            is_imagined = ours.unit == "people" and _IMAGINED.search(item.review.pls[row].text)
            if ours.unit in (None, "ratio") or is_imagined or numbers.is_cleared(row, ours):
                continue
            if found := numbers.counterpart(row, ours) or numbers.misstated_ratio(row, ours):
                column, theirs = found
                verb = "gives a ratio of" if theirs.unit == "ratio" else "says"
                message = f"The summary says “{ours.text}” where the abstract {verb} “{theirs.text}”."
                yield Finding("number_conflict", row, column, message)


@dataclass(frozen=True)
class _Numbers:
    """The quantities of each sentence. A row is a PLS sentence, and a column an abstract sentence."""

    item: Comparison
    pls: list[list[Quantity]]
    abstract: list[list[Quantity]]

    def is_cleared(self, row: int, ours: Quantity) -> bool:
        belief, likeness = self.item.belief[row], self.item.likeness[row]
        if likeness.max() >= 0.75:  # all but a copy of one sentence, which alone can vouch for it
            near, wide = (belief >= 0.05) | (likeness >= 0.75), False
        else:  # a small number recurs by chance, so where there is a sure link only related sentences vouch for it
            is_small = ours.value <= _SMALL_COUNT and (ours.unit == "studies" or ours.out_of == 10)
            sure = is_small and ((belief >= 0.6) | (likeness >= 0.5)).any()
            near, wide = (belief >= 0.05) | (likeness >= max(0.3, 0.8 * likeness.max() if sure else 0)), not sure
        related = [found for found, is_near in zip(self.abstract, near, strict=True) if is_near]
        if ours is self._pls_total(ours):
            total = self._abstract_total(ours)
            related += [found for found in self.abstract if any(q is total for q in found)]
        vouching = list(chain(*related))
        if wide:
            vouching += [q for q in chain(*self.abstract) if q.unit or ours.value > _SMALL_COUNT]
        coarse = in_round_numbers(ours, self.pls[row])
        return any(agrees(ours, q, coarse) for q in vouching) or is_derived(ours, self.pls[row], related, self.abstract)

    def counterpart(self, row: int, ours: Quantity) -> tuple[int, Quantity] | None:
        found = []
        for column, quantities in enumerate(self.abstract):
            if not (alike := [q for q in quantities if comparable(ours, q)]):
                continue
            free = [q for q in alike if not any(agrees(used, q) for used in self.pls[row])]
            shares_number = any(agrees(a, b) for a, b in product(self.pls[row], quantities) if a.unit == b.unit)
            for theirs in (q for q in free if can_contradict(ours, q)):
                if strength := self._strength(row, column, ours, theirs, len(free), shares_number):
                    found.append((strength, column, theirs))
        return max(found, key=lambda candidate: candidate[0])[1:] if found else None

    def misstated_ratio(self, row: int, ours: Quantity) -> tuple[int, Quantity] | None:
        """A relative change ("by 25%") whose twin sentence gives the effect only as one ratio."""
        column, said = int(self.item.belief[row].argmax()), self.item.review.pls[row].text
        is_change = said[: ours.start].endswith("by ") or _CHANGE.match(said, ours.end)
        if ours.unit != "percent" or ours.out_of or not is_change or self.item.likeness[row, column] < 0.4:
            return None
        effects = [q for q in self.abstract[column] if q.unit in ("ratio", "percent") and q.value]
        is_absolute = _ABSOLUTE.search(f"{said} {self.item.review.abstract[column].text}")
        return (column, effects[0]) if [q.unit for q in effects] == ["ratio"] and not is_absolute else None

    def _strength(
        self, row: int, column: int, ours: Quantity, theirs: Quantity, rivals: int, shares_number: bool
    ) -> float:
        """Zero unless the two numbers are meant to be the same one."""
        a, b = ours.value * ours.scale, theirs.value * theirs.scale
        gap = abs(a - b) / max(a, b, 1e-9)
        belief, likeness = float(self.item.belief[row, column]), float(self.item.likeness[row, column])
        said, meant = self.item.review.pls[row].text, self.item.review.abstract[column].text
        neighbours = len(_neighbours(said, ours) & _neighbours(meant, theirs))
        is_small, is_close = ours.unit in COUNTS and max(a, b) <= _SMALL_COUNT, gap <= 0.25

        studies = _studies_of(ours, self.pls[row]), _studies_of(theirs, self.abstract[column])
        same_studies = studies[0] is not None and studies[0] == studies[1]
        other_studies = None not in studies and not same_studies and gap > 0.03
        if other_studies or (_is_bound(ours, said) != _is_bound(theirs, meant) and gap > 0.03):
            return 0.0

        twins = belief >= (0.25 if likeness >= 0.5 else 0.5) and likeness >= (0.25 if shares_number else 0.4)
        same_form = bool(ours.out_of) == bool(theirs.out_of)
        only_choice = neighbours >= 1 and same_form and (rivals == 1 or (shares_number and is_close))
        same_phrase = neighbours >= 3 and (is_small or gap <= 0.65)
        same_place = same_phrase or (only_choice and gap <= (0.5 if is_small else 0.4))
        as_twin = twins and same_place and (ours.value > 1 or ours.unit == "time")  # "one study" is seldom a count
        as_near_miss = gap <= 0.06 and likeness >= 0.12 and (belief >= 0.1 or (shares_number and gap <= 0.03))
        off_by_one = ours.unit in COUNTS and abs(a - b) == 1 and is_close and rivals == 1 and belief >= 0.5
        people = _people_of(ours, self.pls[row]), _people_of(theirs, self.abstract[column])
        same_people = people[0] is not None and people[0] == people[1] and people[0] >= 50
        as_anchored = (same_people or (same_studies and belief >= 0.75)) and gap <= 0.3
        totals = ours is self._pls_total(ours) and theirs is self._abstract_total(ours)
        as_total = totals and (shares_number or (ours.unit != "people" and (is_close or 1 < a <= _SMALL_COUNT)))
        if not (as_twin or as_near_miss or off_by_one or as_anchored or as_total):
            return 0.0
        return 2 + as_total + belief + likeness + neighbours / 10 - gap

    def _pls_total(self, like: Quantity) -> Quantity | None:
        sentences = zip(self.item.review.pls, self.item.labels, self.pls, strict=True)
        return _total(like, ((s.text, found) for s, label, found in sentences if label.section != Section.BACKGROUND))

    def _abstract_total(self, like: Quantity) -> Quantity | None:
        sentences = zip(self.item.review.abstract, self.abstract, strict=True)
        return _total(like, ((s.text, found) for s, found in sentences if s.section == Section.RESULTS))


def _total(like: Quantity, sentences: Iterator[tuple[str, list[Quantity]]]) -> Quantity | None:
    """The first count of its kind, if its sentence announces what the review found and not a part of that."""
    for text, quantities in sentences if like.unit in COUNTS else ():
        for quantity in quantities:
            if quantity.unit == like.unit:
                is_part = _PART.search(quantity.text) or _PART.search(text[: quantity.start]) or quantity.precision < 1
                return quantity if _INCLUDING.search(text) and not (is_part or _NOT_A_TOTAL.search(text)) else None
    return None


def _studies_of(people: Quantity, sentence: list[Quantity]) -> float | None:
    """How many studies a count of people belongs to: the 5 of "5 trials (880 people)"."""
    before = [q for q in sentence if q.unit == "studies" and q.end <= people.start]
    return before[-1].value if before and people.unit == "people" else None


def _people_of(studies: Quantity, sentence: list[Quantity]) -> float | None:
    """How many people a count of studies holds: the 880 of "5 trials (880 people)"."""
    after = next((q for q in sentence if q.unit in COUNTS and q.start >= studies.end), None)
    return after.value if after and (studies.unit, after.unit) == ("studies", "people") else None


def _is_bound(quantity: Quantity, sentence: str) -> bool:
    """Whether it is one end of a range, which is no counterpart to an average."""
    before, after = plain(sentence[: quantity.start])[-40:], plain(sentence[quantity.end :])
    return bool(
        re.search(r"(?:[\d%](?: \w+)? to |\d ?- ?|between .* and )$", before) or re.match(r" (?:to|and) \d|-\d", after)
    )


def _neighbours(sentence: str, quantity: Quantity) -> set[str]:
    return {*content_stems(sentence[: quantity.start])[-3:], *content_stems(sentence[quantity.end :])[:3]}
