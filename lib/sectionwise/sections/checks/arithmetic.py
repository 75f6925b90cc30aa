"""When a summary's number is the abstract's: as written, rounded, added up, or restated."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from sectionwise.corpus.quantities import Quantity

COUNTS = ("studies", "people", "records")
Sentences = Sequence[Sequence[Quantity]]


def comparable(ours: Quantity, theirs: Quantity) -> bool:
    return ours.unit == theirs.unit or {ours.unit, theirs.unit} == {"studies", "records"}


def can_contradict(ours: Quantity, theirs: Quantity) -> bool:
    """Only an exact number contradicts, and "more than 3000" only if it is lower."""
    excess = theirs.value * theirs.scale - ours.value * ours.scale
    if ours.hedge in ("above", "below") and (ours.unit == "time" or (excess > 0) == (ours.hedge == "above")):
        return False
    return theirs.hedge is None


def in_round_numbers(ours: Quantity, siblings: Sequence[Quantity]) -> bool:
    """Whether the sentence rounds freely. "50% against 40%" may stand for 51%; "50% against 43%" may not."""
    return all(q.precision >= 1 and q.value % 5 == 0 for q in siblings if q.unit == ours.unit)


def agrees(ours: Quantity, theirs: Quantity, coarse: bool = False) -> bool:
    if comparable(ours, theirs):
        value, exact = ours.value * ours.scale, theirs.value * theirs.scale
        converted = ours.unit == "time" and ours.scale != theirs.scale
        if converted and abs(value - exact) <= 0.09 * value:
            return True  # four weeks is a month
        if (
            ours.unit not in COUNTS
            and not converted
            and not theirs.out_of
            and abs(value - exact) <= theirs.precision * theirs.scale / 2
        ):
            return True  # the abstract may be the one that rounds
        rounded_either_way = abs(value - exact) < 0.999 * ours.precision * ours.scale  # 36.6 as 36 or 37
        return rounded_either_way or _rounds_to(ours, exact, coarse)
    if ours.unit is None or theirs.unit is None:
        is_distinctive = ours.value >= 10 and ours.unit not in (*COUNTS, None) and not ours.hedge
        is_same = ours.value in (theirs.value, theirs.out_of) and not (ours.unit == "percent" and ours.out_of == 10)
        return is_same or (is_distinctive and _rounds_to(ours, theirs.value * ours.scale, False))
    return False


def _rounds_to(ours: Quantity, exact: float, coarse: bool) -> bool:
    value, slack = ours.value * ours.scale, ours.precision * ours.scale / 2 + 1e-9
    if ours.unit == "percent" and ours.out_of:  # a risk per 1000 comes from the pooled ratio, not the raw counts
        slack = max(slack, 0.03 * value)
    if coarse and ours.value >= 10:
        zeros = len(digits := f"{ours.value:.0f}") - len(digits.rstrip("0"))
        if ours.unit not in COUNTS or zeros >= 2:
            slack = max(slack, min(0.1 * value, ours.scale * max(5, 10**zeros) / 2))
    match ours.hedge:
        case "above":
            return value - slack <= exact <= 2 * value
        case "below":
            return value / 2 <= exact <= value + slack
        case "about":
            return abs(value - exact) <= max(2 * slack, 0.12 * value)
    return abs(value - exact) <= slack


def is_derived(ours: Quantity, siblings: Sequence[Quantity], related: Sentences, abstract: Sentences) -> bool:
    """Whether a writer could have worked the number out from the related abstract sentences."""
    others, coarse = [q for q in siblings if q is not ours], in_round_numbers(ours, siblings)
    if ours.unit in COUNTS:
        return any(_rounds_to(ours, value, coarse) for value in _sums(ours, others, related, abstract))
    return ours.unit == "percent" and any(
        _rounds_to(ours, value, False) for value in _percentages(ours, others, related)
    )


def _sums(ours: Quantity, others: Sequence[Quantity], related: Sentences, abstract: Sentences) -> Iterator[float]:
    """Totals of groups, and groups of a total. Small counts add up by chance, so fewer ways are tried for them."""
    is_large = ours.value > 30 and ours.unit != "studies"
    groups = [
        [q.value for q in sentence if q.unit == ours.unit or (is_large and not q.unit and q.precision >= 1)]
        for sentence in related
    ]
    if is_large:
        groups.append([q.value for sentence in abstract for q in sentence if q.unit == ours.unit])
    for values in groups:
        yield sum(values)
        yield from map(sum, combinations(values[:12], 2))
        if is_large:
            yield from map(sum, combinations(values[:8], 3))
            yield from (abs(a - b) for a, b in combinations(values[:8], 2))
    for sentence in related:  # "six large and two small trials"
        adjacent = (pair for pair in pairwise(sentence) if pair[1].start - pair[0].end < 30)
        yield from (a.value + b.value for a, b in adjacent if {a.unit, b.unit} == {ours.unit, None})
    parts = [q.value for q in others if q.unit in (ours.unit, None)]
    totals = [q.value for sentence in related for q in sentence if q.unit == ours.unit]
    yield from (total - part for total in totals for part in (*parts, sum(parts)) if part)
    yield from (q.out_of for sentence in related for q in sentence if q.out_of)


def _percentages(ours: Quantity, others: Sequence[Quantity], related: Sentences) -> Iterator[float]:
    """Complements, differences, fractions, and ratios restated: a risk ratio of 0.46 is "54% less"."""
    baselines = [q.value * q.scale for q in others if q.unit == "percent"]
    yield from (100 * q.value / q.out_of for q in others if q.out_of and not q.unit)
    yield from (abs(a - b) for a, b in combinations(baselines[:8], 2))
    for sentence in related:
        shares = [q.value * q.scale for q in sentence if q.unit == "percent"][:8]
        yield from (100 - share for share in shares)
        yield from (100 * q.value / q.out_of for q in sentence if q.out_of)
        if not ours.out_of:
            yield from (abs(a - b) for a, b in combinations(shares, 2))
        has_ratio = any(q.unit == "ratio" for q in sentence)
        for ratio in (
            q.value
            for q in sentence
            if q.unit == "ratio" or (not q.unit and q.precision < 1 and (has_ratio or q.value < 1))
        ):
            yield from (100 * abs(1 - ratio), 100 * ratio)
            yield from (baseline * ratio for baseline in baselines if has_ratio and not shares)
