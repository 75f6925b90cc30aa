"""The Flesch-Kincaid grade, over sentences that were split properly, so that a decimal point ends none."""

import re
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


@cache
def _hyphenator() -> pyphen.Pyphen:
    return pyphen.Pyphen(lang="en_US")
