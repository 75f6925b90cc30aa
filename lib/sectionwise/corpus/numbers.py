"""Numbers in running text, whether written in digits or in words."""

import re
from dataclasses import dataclass

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: value for value, word in enumerate(_ONES)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_SCALES = {"hundred": 100, "thousand": 1_000, "million": 1_000_000, "billion": 1_000_000_000}

_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ]{{1,3}}(?:{'|'.join(_ONES[1:10])})\b)?|{'|'.join(reversed(_ONES))})\b"
_BELOW_1000 = rf"{_BELOW_100}(?:[- ]hundred\b(?:,? (?:and )?{_BELOW_100})?)?"
_NUMBER = re.compile(
    rf"""(?<![\w.])(?:
        (?P<digits>
            (?:\d{{1,3}}(?:,\d{{3}}|,\ 0\d\d){{1,4}}(?!\d) | \d{{1,3}}(?:\ \d{{3}}){{1,4}}(?![\d-]) | \d{{1,15}}(?!\d))
            (?:\.(?P<decimals>\d{{1,15}}))?
        )
        (?:\ (?P<scale>thousand|million|billion)\b)?
      | (?P<words>(?-x:{_BELOW_1000}(?:[- ](?:thousand|million)\b(?:,? (?:and )?{_BELOW_1000})?)?))
    )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_SPACES = (0xA0, *range(0x2000, 0x200B), 0x202F)
_PLAIN = str.maketrans("‐‑‒–—−’‘", "------''") | dict.fromkeys(_SPACES, ord(" "))


@dataclass(frozen=True, slots=True)
class Number:
    """A number without its sign, its place in the text, and the size of its last written digit."""

    value: float
    start: int
    end: int
    precision: float


def plain(text: str) -> str:
    """The text with ASCII hyphens, spaces and apostrophes. Every character keeps its place."""
    return text.translate(_PLAIN)


def find_numbers(text: str) -> list[Number]:
    """Read "1,204", "0.46", "2.5 million" and "one hundred and thirty-three", but not the 19 of "B19"."""
    found = []
    for match in _NUMBER.finditer(plain(text)):
        if match["words"]:
            value, precision = float(_spelled(match["words"])), 1.0
        else:
            scale = _SCALES.get((match["scale"] or "").lower(), 1)
            value = float(re.sub("[, ]", "", match["digits"])) * scale
            precision = scale * 10.0 ** -len(match["decimals"] or "")
        found.append(Number(value, match.start(), match.end(), precision))
    return found


def _spelled(words: str) -> int:
    total = group = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return total + group
