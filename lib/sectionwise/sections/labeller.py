"""The trained models put together: from reviews to a section for each PLS sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from tqdm import tqdm

from sectionwise.corpus.records import SECTIONS, Review
from sectionwise.runtime.embeddings import Embedder
from sectionwise.runtime.training import Example
from sectionwise.runtime.weights import load_model
from sectionwise.sections.aligner import Aligner, Alignment, aligner_example, link_sections
from sectionwise.sections.classifier import Classifier, classifier_example
from sectionwise.sections.evidence import heading_vectors, joint_example
from sectionwise.sections.joint import JointLabeller
from sectionwise.sections.labels import Comparison, Label, Labelled, Link
from sectionwise.sections.pairs import Embedded, abstract_sections, embed_reviews, likeness, pair_features

WEIGHTS = {"aligner": "aligner.safetensors", "classifier": "classifier.safetensors", "joint": "joint.safetensors"}
_CHUNK = 256
_RUNNER_UP_LINK = 0.2


class Labeller:
    """Loads each model from `folder` when it is first needed."""

    def __init__(self, folder: Path, embedder: Embedder) -> None:
        self.folder, self.embedder = folder, embedder

    @cached_property
    def aligner(self) -> Aligner:
        return load_model(Aligner, self.folder / WEIGHTS["aligner"], self.embedder.device)

    @cached_property
    def classifier(self) -> Classifier:
        return load_model(Classifier, self.folder / WEIGHTS["classifier"], self.embedder.device)

    @cached_property
    def joint(self) -> JointLabeller:
        return load_model(JointLabeller, self.folder / WEIGHTS["joint"], self.embedder.device)

    def label(self, reviews: Sequence[Review], method: str) -> list[Labelled]:
        if method == "joint":
            return [Labelled(compared.review, compared.labels) for compared in self.compare(reviews)]
        labeller = {"two-step": self._in_two_steps, "classifier": self._by_classifier}[method]
        labels = (found for chunk in chunks(reviews) for found in labeller(chunk))
        return [Labelled(review, found) for review, found in zip(reviews, labels, strict=True)]

    def evidence(self, reviews: Sequence[Review]) -> list[Example]:
        """The joint labeller's inputs."""
        return [example for chunk in chunks(reviews) for example, *_ in self._gather(chunk)]

    def compare(self, reviews: Sequence[Review]) -> Iterator[Comparison]:
        """Label jointly, and keep what was learnt about each pair of sentences."""
        for chunk in chunks(reviews):
            gathered = self._gather(chunk)
            beliefs = self.joint.probabilities([example for example, *_ in gathered])
            for review, probabilities, (_, pairs, alignment) in zip(chunk, beliefs, gathered, strict=True):
                plain = (_likeliest(row, self.joint.toss_up) for row in probabilities)
                labels = tuple(replace(label, links=_links(alignment, row)) for row, label in enumerate(plain))
                nothing = np.zeros((len(review.pls), 0))
                belief = nothing if alignment is None else alignment.probabilities[:, 1:]
                yield Comparison(review, labels, belief, nothing if pairs is None else likeness(pairs))

    def _gather(self, reviews: Sequence[Review]) -> list[tuple[Example, np.ndarray | None, Alignment | None]]:
        items, headings = embed_reviews(reviews, self.embedder), heading_vectors(reviews, self.embedder)
        aligned = zip(items, *self._align(items), strict=True)
        return [(joint_example(item, headings, pairs, found), pairs, found) for item, pairs, found in aligned]

    def _align(self, items: Sequence[Embedded]) -> tuple[list[np.ndarray | None], list[Alignment | None]]:
        """Pair features and alignments; both are None for a review with no abstract."""
        pairs = [pair_features(item) if item.review.abstract else None for item in items]
        found = iter(
            self.aligner.align([aligner_example(i, p) for i, p in zip(items, pairs, strict=True) if p is not None])
        )
        return pairs, [None if features is None else next(found) for features in pairs]

    def _classify(self, items: Sequence[Embedded]) -> list[np.ndarray]:
        return self.classifier.probabilities([classifier_example(item.pls) for item in items])

    def _by_classifier(self, reviews: Sequence[Review]) -> Iterator[tuple[Label, ...]]:
        summaries = embed_reviews([replace(review, abstract=()) for review in reviews], self.embedder)
        for probabilities in self._classify(summaries):
            yield tuple(map(_likeliest, probabilities))

    def _in_two_steps(self, reviews: Sequence[Review]) -> Iterator[tuple[Label, ...]]:
        items = embed_reviews(reviews, self.embedder)
        for review, alignment, probabilities in zip(reviews, self._align(items)[1], self._classify(items), strict=True):
            labels = list(map(_likeliest, probabilities))
            if alignment:
                belief = alignment.probabilities[:, 1:] @ abstract_sections(review)
                for row, section in enumerate(link_sections(review, alignment.links)):
                    if section:
                        confidence = _rounded(belief[row, SECTIONS.index(section)])
                        labels[row] = Label(section, confidence, None, _links(alignment, row))
            yield tuple(labels)


def chunks(reviews: Sequence[Review]) -> Iterator[Sequence[Review]]:
    """A few hundred reviews at a time, which bounds memory, with a progress bar."""
    with tqdm(total=len(reviews), desc="Reviews", unit=" reviews", delay=5, disable=len(reviews) <= _CHUNK) as bar:
        for start in range(0, len(reviews), _CHUNK):
            yield reviews[start : start + _CHUNK]
            bar.update(min(_CHUNK, len(reviews) - start))


def _likeliest(probabilities: np.ndarray, toss_up: float = 1.0) -> Label:
    first, second = np.argsort(-probabilities, kind="stable")[:2]
    return Label(
        SECTIONS[first], _rounded(probabilities[first]), SECTIONS[second] if probabilities[second] >= toss_up else None
    )


def _links(alignment: Alignment | None, row: int) -> tuple[Link, ...]:
    """The link on the best path, then its close rivals."""
    if alignment is None or (best := alignment.links[row]) is None:
        return ()
    scores = alignment.probabilities[row, 1:]
    rivals = [int(to) for to in np.argsort(-scores) if to != best and _RUNNER_UP_LINK <= scores[to] <= scores[best]]
    return tuple(Link(to, _rounded(scores[to])) for to in (best, *rivals))


def _rounded(probability: float) -> float:
    return round(float(probability), 3)
