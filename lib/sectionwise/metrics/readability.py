"""Reading grades: as BioLaySumm computes them, and over sentences that were split properly.

The shared task uses textstat 0.7.3, which ends a sentence at every decimal point and so flatters technical text.
"""

import math
import re
import warnings
from collections.abc import Sequence
from functools import cache

import pyphen

_WORD = re.compile(r"\w+(?:[.,'’‐-]\w+)*")


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def reading_grade(sentences: Sequence[str]) -> float | None:
    """0.39 × words a sentence + 11.8 × syllables a word − 15.59, with syllables counted by hyphenation."""
    words = [word for sentence in sentences for word in _WORD.findall(sentence.lower())]
    if not words:
        return None
    syllables = sum(len(_hyphenator().positions(part)) + 1 for word in words for part in re.split("[‐-]", word))
    return 0.39 * len(words) / len(sentences) + 11.8 * syllables / len(words) - 15.59


def textstat_scores(formula: str, texts: Sequence[str]) -> list[float]:
    """One of textstat's formulas for each text. A text with no words has no score."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pkg_resources is deprecated")
        import textstat

    return [getattr(textstat, formula)(text) if count_words(text) else math.nan for text in texts]


@cache
def _hyphenator() -> pyphen.Pyphen:
    return pyphen.Pyphen(lang="en_US")
