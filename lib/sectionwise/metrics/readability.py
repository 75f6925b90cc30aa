"""Reading grades: as BioLaySumm computes them, and over sentences that were split properly.

The shared task uses textstat 0.7.3, which ends a sentence at every decimal point and so flatters technical text. It
also counts syllables by hyphenation, which finds too few.
"""

import math
import re
import warnings
from collections.abc import Sequence

_WORD = re.compile(r"\w+(?:[.,'’‐-]\w+)*")
_SILENT_E = re.compile(
    r"(?:(?<![^aeiouyl]l)(?<=[^aeiouy])e|(?<![^aeiouyl]l)(?<![cs]h)(?<=[^aeiouycgsxz])es|(?<=[^aeiouytd])ed)$"
    r"|(?<=[aeiou][^aeiou])e(?=ly|ment|ness|ful)"
)
_TWO_VOWELS = re.compile(r"(?<![ct])ia|(?<![cgstn])io|(?<![gq])ua|iu|[aeiouy]ing")


def count_syllables(word: str) -> int:
    """Runs of vowels, less a silent e, plus one for a pair that is spoken apart ("trial")."""
    return max(1, len(re.findall("[aeiouy]+", _SILENT_E.sub("", word))) + len(_TWO_VOWELS.findall(word)))


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def reading_grade(sentences: Sequence[str]) -> float | None:
    """0.39 × words a sentence + 11.8 × syllables a word − 15.59"""
    words = [word for sentence in sentences for word in _WORD.findall(sentence.lower())]
    if not words:
        return None
    syllables = sum(count_syllables(part) for word in words for part in re.split("[‐-]", word))
    return 0.39 * len(words) / len(sentences) + 11.8 * syllables / len(words) - 15.59


def textstat_scores(formula: str, texts: Sequence[str]) -> list[float]:
    """One of textstat's formulas for each text. A text with no words has no score."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pkg_resources is deprecated")
        import textstat

    return [getattr(textstat, formula)(text) if count_words(text) else math.nan for text in texts]
