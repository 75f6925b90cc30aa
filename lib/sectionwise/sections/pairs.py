"""What the small aligner knows about each pair of a PLS sentence and an abstract sentence.

Five measures of likeness (embeddings, embeddings less the review's topic, weighted word overlap, and the
shares of the PLS sentence's words and word pairs that recur) are each given as they are and against the
best rival in their row and column. Shared numbers, position, length and the abstract's section complete them.
Words are weighted by their rarity within the review, so no corpus statistics are needed.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sectionwise.corpus.numbers import find_numbers
from sectionwise.corpus.records import SECTIONS, Review
from sectionwise.corpus.words import content_stems
from sectionwise.runtime.embeddings import Embedder

PAIR_FEATURES = 39
LIKENESS_COLUMNS = [3, 6, 9, 12, 15]  # the five measures as they are
_SCALE = 3  # brings the measures to about unit spread


@dataclass(frozen=True)
class Embedded:
    """A review with a unit vector for each sentence."""

    review: Review
    pls: np.ndarray
    abstract: np.ndarray


def embed_reviews(reviews: Sequence[Review], embedder: Embedder) -> list[Embedded]:
    vectors = embedder([text for review in reviews for text in review.texts])
    embedded, start = [], 0
    for review in reviews:
        middle = start + len(review.pls)
        end = middle + len(review.abstract)
        embedded.append(Embedded(review, vectors[start:middle], vectors[middle:end]))
        start = end
    return embedded


def cosines(item: Embedded) -> np.ndarray:
    return item.pls.astype(np.float32) @ item.abstract.astype(np.float32).T


def abstract_sections(review: Review) -> np.ndarray:
    """[abstract sentences, 7], one-hot."""
    return np.eye(len(SECTIONS), dtype=np.float32)[[SECTIONS.index(s.section) for s in review.abstract]]


def pair_features(item: Embedded) -> np.ndarray:
    """[PLS sentences, abstract sentences, PAIR_FEATURES]"""
    review, m, n = item.review, len(item.pls), len(item.abstract)
    vectors = np.concatenate([item.pls, item.abstract]).astype(np.float32)
    centred = _unit(vectors - vectors.mean(axis=0))
    stems = [content_stems(text) for text in review.texts]
    word_cosine, pls_share, abstract_share = _overlap(stems, m)
    _, pair_share, _ = _overlap([pairwise(sentence) for sentence in stems], m)
    numbers = [{number.value for number in find_numbers(text)} for text in review.texts]
    number_cosine, number_share, _ = _overlap(numbers, m)

    measures = [cosines(item), centred[:m] @ centred[m:].T, word_cosine, pls_share, pair_share]
    features = [abstract_share, number_cosine, number_share]
    for measure in measures:
        features += [measure, measure - measure.max(axis=1, keepdims=True), measure - measure.max(axis=0)]
    around = np.pad((measures[1] + word_cosine) / 2, 1)
    features += [around[:-2, :-2], around[2:, 2:], around[:-2, 1:-1], around[2:, 1:-1]]
    features = [_SCALE * feature for feature in features]

    sections = abstract_sections(review)
    opens = np.r_[1.0, (sections[1:] != sections[:-1]).any(axis=1)]
    pls_at, abstract_at = (np.arange(m)[:, None] + 0.5) / m, (np.arange(n) + 0.5) / n
    lengths = np.log1p([len(sentence) for sentence in stems]) - 2.5
    has_numbers = np.array([bool(found) for found in numbers])
    features += [pls_at, abstract_at, abs(pls_at - abstract_at), opens, np.r_[opens[1:], 1.0], *sections.T]
    features += [lengths[:m, None], lengths[m:], has_numbers[:m, None], has_numbers[m:], np.log([n / 25])]
    return np.stack([np.broadcast_to(feature, (m, n)) for feature in features], axis=2, dtype=np.float32)


def likeness(pairs: np.ndarray) -> np.ndarray:
    """From `pair_features`, the mean of a pair's topic-free cosine and its word overlap."""
    return np.asarray(pairs[:, :, LIKENESS_COLUMNS[1:3]].mean(axis=2) / _SCALE).clip(0, 1)


def _overlap(sentences: Sequence[Iterable[Hashable]], m: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cosine, share of the PLS sentence, and share of the abstract sentence, with rare terms counting most."""
    columns: dict[Hashable, int] = {}
    rows = [[columns.setdefault(term, len(columns)) for term in sentence] for sentence in sentences]
    present = np.zeros((len(rows), len(columns)), dtype=np.float32)
    for row, terms in enumerate(rows):
        present[row, terms] = 1
    weighted = present * np.log((len(rows) + 1) / present.sum(axis=0))
    shared, totals, unit = weighted[:m] @ present[m:].T, weighted.sum(axis=1) + 1, _unit(weighted)
    return unit[:m] @ unit[m:].T, shared / totals[:m, None], shared / totals[m:]


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
