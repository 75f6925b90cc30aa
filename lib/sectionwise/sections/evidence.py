"""What the joint labeller sees of each PLS sentence: its words, heading, paragraph, position and abstract."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from sectionwise.corpus.records import Review
from sectionwise.runtime.embeddings import DIMENSIONS, Embedder
from sectionwise.runtime.training import Example
from sectionwise.sections.aligner import Alignment
from sectionwise.sections.pairs import LIKENESS_COLUMNS, Embedded, abstract_sections

WORD_BUCKETS = 2**14
WIDTHS = {"position": 7, "paragraphs": 3, "headings": DIMENSIONS + 5, "abstract": 17 + 9 * len(LIKENESS_COLUMNS)}
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[%?:(]")
_MOST_TOKENS = 60


def heading_vectors(reviews: Sequence[Review], embedder: Embedder) -> dict[str, np.ndarray]:
    headings = sorted({sentence.heading for review in reviews for sentence in review.pls if sentence.heading})
    return dict(zip(headings, embedder(headings), strict=True))


def joint_example(
    item: Embedded, headings: dict[str, np.ndarray], pairs: np.ndarray | None, alignment: Alignment | None
) -> Example:
    """Whatever a review lacks (headings, paragraphs, an abstract) is all zeros."""
    review = item.review
    groups = {
        "pls": item.pls,
        "position": _position(review),
        "paragraphs": _paragraphs(review),
        "headings": _headings(review, headings),
        "abstract": _match(review, pairs, alignment),
    }
    example = {name: torch.from_numpy(group.astype(np.float16, copy=False)) for name, group in groups.items()}
    return example | {"words": _word_ids(review), "mask": torch.ones(len(review.pls), dtype=torch.bool)}


def _position(review: Review) -> np.ndarray:
    count = len(review.pls)
    at = np.arange(count)
    lengths = np.log1p([len(sentence.text.split()) for sentence in review.pls]) - 3
    columns = [(at + 0.5) / count, at == 0, at == count - 1, np.log1p(at) / 2, np.log(count - at) / 2, lengths]
    return np.stack([*columns, np.full(count, np.log(count / 15))], axis=1)


def _paragraphs(review: Review) -> np.ndarray:
    """Opening and closing a paragraph. Text with one sentence to a line says nothing about paragraphs."""
    opens = np.array([sentence.opens_paragraph for sentence in review.pls])
    known = opens.any() and not opens.all()
    return np.stack([np.ones(len(opens)), opens, np.r_[opens[1:], True]], axis=1) * known


def _headings(review: Review, vectors: dict[str, np.ndarray]) -> np.ndarray:
    names = [sentence.heading for sentence in review.pls]
    rows = np.zeros((len(names), WIDTHS["headings"]), dtype=np.float16)
    if any(names):
        opens = np.array([True] + [before != after for before, after in pairwise(names)])
        since = np.arange(len(names)) - np.flatnonzero(opens)[opens.cumsum() - 1]
        flags: list[Any] = [
            np.ones(len(names)),
            [bool(name) for name in names],
            opens,
            np.r_[opens[1:], True],
            np.log1p(since),
        ]
        rows[:, DIMENSIONS:] = np.stack(flags, axis=1)
        for row, name in enumerate(names):
            if name:
                rows[row, :DIMENSIONS] = vectors[name]
    return rows


def _match(review: Review, pairs: np.ndarray | None, alignment: Alignment | None) -> np.ndarray:
    """For each section, the aligner's belief in a link to it and the best likeness of any of its sentences."""
    if pairs is None or alignment is None:
        return np.zeros((len(review.pls), WIDTHS["abstract"]))
    sections = abstract_sections(review)
    belief = np.c_[alignment.probabilities[:, :1], alignment.probabilities[:, 1:] @ sections]
    likeness = pairs[:, :, LIKENESS_COLUMNS]
    best = np.stack([likeness[:, inside > 0].max(axis=1, initial=0) for inside in sections.T], axis=1)
    lead = best - best.max(axis=1, keepdims=True)
    results_over_conclusions = 2 * (best[:, -2] - best[:, -1])
    columns = [
        np.ones((len(belief), 1)),
        2 * belief,
        np.log(belief + 1e-3) / 4,
        best.max(axis=1),
        results_over_conclusions,
    ]
    return np.concatenate([*columns, lead.reshape(len(belief), -1)], axis=1)


def _word_ids(review: Review) -> torch.Tensor:
    """Hashed words, word pairs and openings; 0 is padding."""
    rows = []
    for sentence in review.pls:
        tokens = _TOKEN.findall(sentence.text.lower())[:_MOST_TOKENS]
        tokens = ["^"] + [("YEAR" if re.fullmatch(r"(19|20)\d\d", t) else "0") if t.isdigit() else t for t in tokens]
        terms = dict.fromkeys([*tokens, *map(" ".join, pairwise(tokens)), " ".join(tokens[:3])])
        rows.append(torch.tensor([1 + zlib.crc32(t.encode()) % (WORD_BUCKETS - 1) for t in terms], dtype=torch.int32))
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
