"""rouge-score's figures for many texts against one reference, as searches and re-ranker training need them.

Candidates share most of their sentences, so each sentence is stemmed and aligned with the reference once. The
alignment is the bit-parallel longest common subsequence of Crochemore et al. (2001), with ties broken as rouge-score
breaks them.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import Any

from rouge_score.tokenizers import DefaultTokenizer

from sectionwise.corpus.sentences import split_sentences

_TOKENIZER = DefaultTokenizer(use_stemmer=True)
_stems = lru_cache(maxsize=200_000)(_TOKENIZER.tokenize)


def stemmed(text: str) -> list[str]:
    return [stem for word in re.findall("[a-z0-9]+", text.lower()) for stem in _stems(word)]


class QuickRouge:
    def __init__(self, reference: str) -> None:
        self._sentences = [stemmed(sentence) for sentence in split_sentences(reference)]
        self._words = [word for sentence in self._sentences for word in sentence]
        self._unigrams, self._bigrams = Counter(self._words), Counter(pairwise(self._words))
        self._places = [_places(sentence) for sentence in self._sentences]
        self._seen: dict[str, tuple[list[str], set[int]]] = {}

    def __call__(self, text: str) -> tuple[float, float, float]:
        """ROUGE-1, ROUGE-2 and ROUGE-Lsum: stemmed F1, from 0 to 100."""
        aligned = [self._aligned(sentence) for sentence in split_sentences(text)]
        words = [word for sentence, _ in aligned for word in sentence]
        unigrams, bigrams = Counter(words), Counter(pairwise(words))
        in_order = Counter(self._words[at] for at in set().union(*(hits for _, hits in aligned)))
        total = len(words) + len(self._words)
        return (
            _f1(_shared(unigrams, self._unigrams), total),
            _f1(_shared(bigrams, self._bigrams), bigrams.total() + self._bigrams.total()),
            _f1(_shared(in_order, unigrams), total),
        )

    def _aligned(self, sentence: str) -> tuple[list[str], set[int]]:
        """A sentence's stems, and the places in the reference of its common subsequence with each sentence there."""
        if sentence not in self._seen:
            words, hits, start = stemmed(sentence), set(), 0
            for theirs, places in zip(self._sentences, self._places, strict=True):
                hits |= {start + at for at in _common(theirs, places, words)}
                start += len(theirs)
            self._seen[sentence] = words, hits
        return self._seen[sentence]


def _places(words: list[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, word in enumerate(words):
        places[word] = places.get(word, 0) | 1 << at
    return places


def _common(theirs: list[str], places: dict[str, int], ours: list[str]) -> list[int]:
    """Bit i of column j is clear where the LCS of `theirs[:i + 1]` and `ours[:j]` is longer than without word i."""
    columns = [column := (1 << len(theirs)) - 1]
    for word in ours:
        matched = column & places.get(word, 0)
        columns.append(column := (column + matched) | (column - matched))
    found, i, j = [], len(theirs), len(ours)
    while i and j:
        if theirs[i - 1] == ours[j - 1]:
            found.append(i - 1)
            i, j = i - 1, j - 1
        elif columns[j] >> (i - 1) & 1:
            i -= 1
        else:
            j -= 1
    return found


def _shared(ours: Counter[Any], theirs: Counter[Any]) -> int:
    return sum(min(ours[gram], theirs[gram]) for gram in ours.keys() & theirs.keys())


def _f1(hits: int, total: int) -> float:
    return 200 * hits / total if hits else 0.0
